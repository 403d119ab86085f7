package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In full: {@code mvn test -Dtest=FaultRunIT -Dfaults=100}. {@code -Dseed} picks other faults. */
@Tag("slow")
class FaultRunIT {
  private static final long SEED = Long.getLong("seed", 1);

  @TempDir Path dir;

  @Test
  void eachResultIsThereOnce() {
    try (FaultRun run = new FaultRun(dir, SEED, true)) {
      SumRun.Verdict verdict = run.inflict(Integer.getInteger("faults", 12));
      assertThat(verdict.isExact()).as(verdict.toString()).isTrue();
    }
  }

  @Test
  void theCheckFailsWithTheGuaranteeOff() {
    try (FaultRun run = new FaultRun(dir, 1, false)) {
      assertThat(run.inflict(8).repeated()).isPositive();
    }
  }
}

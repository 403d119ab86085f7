package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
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
      assertThat(run.inflict(Integer.getInteger("faults", 12)))
          .hasSize(3)
          .allMatch(SumRun.Verdict::isExact);
    }
  }

  @Test
  void theCheckFailsWithTheGuaranteeOff() {
    // The guarantee that is off is that of the two outputs which commit together.
    assertThat(withNoGuarantee(3).subList(0, 2)).allMatch(verdict -> verdict.repeated() > 0);
  }

  /**
   * With no transaction, a kill can leave a receipt ahead of the checkpoint, which no start
   * accepts.
   */
  private List<SumRun.Verdict> withNoGuarantee(int tries) {
    try (FaultRun run = new FaultRun(dir.resolve("try-" + tries), 1, false)) {
      return run.inflict(8);
    } catch (AssertionError e) {
      if (tries == 1 || !String.valueOf(e.getMessage()).contains("older than the results")) {
        throw e;
      }
    }
    return withNoGuarantee(tries - 1);
  }
}

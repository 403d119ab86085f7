package dev.tidetable.internal.format.json;

import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.spi.RunTypes.Decision;
import dev.tidetable.internal.spi.RunTypes.Question;
import dev.tidetable.table.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one decoder knows of its run's decisions on types. */
public final class KnownTypes {
  private record Key(Question question, String column) {}

  private final RunTypes run;
  private final Map<Key, ColumnType> answers = new HashMap<>();
  private int known;

  public KnownTypes(RunTypes run) {
    this.run = run;
  }

  /** The answer that is known, if any. */
  public @Nullable ColumnType answer(Question question, String column) {
    return answers.get(new Key(question, column));
  }

  /** The run's answer, which is the proposed one unless it has another. */
  public ColumnType ask(Decision proposed) {
    ColumnType answer;
    while ((answer = answer(proposed.question(), proposed.column())) == null) {
      propose(List.of(proposed));
    }
    return answer;
  }

  /** Learns and gives what the run has decided meanwhile, without waiting. */
  public List<Decision> catchUp() {
    return learn(run.after(known));
  }

  /** Learns and gives what the run has decided meanwhile, or else the proposed decisions. */
  List<Decision> propose(List<Decision> proposed) {
    return learn(run.settle(known, proposed));
  }

  private List<Decision> learn(List<Decision> news) {
    for (Decision decision : news) {
      answers.putIfAbsent(new Key(decision.question(), decision.column()), decision.type());
    }
    known += news.size();
    return news;
  }
}

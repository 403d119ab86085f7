package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.plan.Merge;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.spi.RunTypes.Decision;
import dev.tidetable.internal.spi.RunTypes.Question;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;

/**
 * Makes a job's decisions on types, and tells its readers of them.
 *
 * <p>Flink takes the enumerator's snapshot first, and holds its later events back until the reader
 * has taken its own. So no checkpoint has a row without the decisions that it was read by.
 */
final class EnumeratorTypes {
  private final SplitEnumeratorContext<?> context;
  private final Columns wanted;
  private final boolean fromFormatOne;
  private final RunTypes types;

  /** How many decisions come from the inputs' own types. Those are found anew at each start. */
  private final int surveyed;

  /** How many decisions each reader has been sent. */
  private final Map<Integer, Integer> told = new HashMap<>();

  EnumeratorTypes(SourceSpec spec, SplitEnumeratorContext<?> context, StoredTypes stored) {
    Merge merge = spec.merge();
    this.context = context;
    this.wanted = spec.inputs().getFirst().input().request().columns();
    this.fromFormatOne = stored.fromFormatOne();
    this.types = LocalTypes.of(merge == null ? Schema.EMPTY : merge.schema());
    this.surveyed = types.after(0).size();
    types.settle(surveyed, stored.decisions());
  }

  void addReader(int reader) {
    told.put(reader, 0);
    tell(reader, SourceEvents.Decided.UNASKED);
  }

  void hear(int asker, SourceEvents.Proposed proposed) {
    List<Decision> decisions = proposed.decisions().stream().map(this::fittingTheState).toList();
    types.settle(proposed.known(), decisions);
    tell(asker, proposed.number());
    told.forEach((reader, count) -> {
      if (!types.after(count).isEmpty()) {
        tell(reader, SourceEvents.Decided.UNASKED);
      }
    });
  }

  StoredTypes snapshot() {
    return new StoredTypes(types.after(surveyed), fromFormatOne);
  }

  private void tell(int reader, long answered) {
    if (told.containsKey(reader) && context.registeredReaders().containsKey(reader)) {
      int count = Objects.requireNonNull(told.get(reader));
      List<Decision> news = types.after(count);
      told.replace(reader, count + news.size());
      context.sendEventToSourceReader(reader, new SourceEvents.Decided(news, answered));
    }
  }

  /** 0.1 read arrays as text, and quoted numbers as numbers where a step asked for those. */
  private Decision fittingTheState(Decision proposed) {
    if (!fromFormatOne || proposed.question() != Question.NEW_COLUMN) {
      return proposed;
    }
    Set<ColumnType> allowed = wanted.types(proposed.column());
    boolean isNew =
        proposed.type() == ColumnType.DOUBLE_ARRAY || !allowed.contains(proposed.type());
    return isNew
        ? new Decision(Question.NEW_COLUMN, proposed.column(), TypeVotes.withoutEvidence(allowed))
        : proposed;
  }
}

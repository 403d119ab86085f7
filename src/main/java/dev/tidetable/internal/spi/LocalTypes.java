package dev.tidetable.internal.spi;

import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import java.util.ArrayList;
import java.util.List;

/** A run's decisions on types, held in this process. Threads may share it. */
public final class LocalTypes implements RunTypes {
  private final List<Decision> decisions = new ArrayList<>();

  public LocalTypes() {}

  public LocalTypes(List<Decision> made) {
    decisions.addAll(made);
  }

  /** The types of a run whose inputs together have these columns at its start. */
  public static LocalTypes of(Schema merged) {
    List<Decision> made = new ArrayList<>();
    for (String name : merged.names()) {
      made.add(new Decision(Question.NEW_COLUMN, name, merged.type(name)));
      if (merged.type(name) == ColumnType.DOUBLE) {
        made.add(new Decision(Question.WIDENING, name, ColumnType.DOUBLE));
      }
    }
    return new LocalTypes(made);
  }

  @Override
  public synchronized List<Decision> settle(int known, List<Decision> proposed) {
    if (known == decisions.size()) {
      decisions.addAll(proposed);
    }
    return List.copyOf(decisions.subList(known, decisions.size()));
  }
}

package dev.tidetable.internal.plan;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Batches;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.CommonSchema;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The one table that a run's inputs are merged into.
 *
 * @param schema its columns, as far as the inputs had them at the start
 * @param named what the run reads. A column that it names is there even if no input has had it yet
 */
public record Merge(Schema schema, Columns named) implements Serializable {
  /** The columns that hold the rows of all the inputs. It refuses types that clash. */
  static Schema common(Map<String, Schema> inputs) {
    Schema merged = Schema.EMPTY.with(Timetable.SOURCE, ColumnType.TEXT);
    for (Map.Entry<String, Schema> input : inputs.entrySet()) {
      inputs.entrySet().stream()
          .takeWhile(other -> !other.equals(input))
          .forEach(earlier -> requireFit(earlier, input));
      merged = merged.merge(input.getValue());
    }
    return merged;
  }

  /**
   * One input's rows with the columns of all.
   *
   * @param misfit takes each row with a value that its merged column would change, and the reason
   */
  public Batch conform(Batch batch, BiConsumer<Batch, String> misfit) {
    try {
      return conform(batch);
    } catch (TidetableException e) {
      if (batch.size() == 1) {
        misfit.accept(batch, e.getMessage() + ", as another input makes it");
        return Batch.EMPTY;
      }
      int half = batch.size() / 2;
      return Batches.concat(
          List.of(
              conform(batch.slice(0, half), misfit),
              conform(batch.slice(half, batch.size()), misfit)));
    }
  }

  private Batch conform(Batch batch) {
    Schema all = new CommonSchema(schema).add(batch.rows()).schema();
    for (String name : named.names()) {
      all = all.has(name) ? all : all.with(name, ColumnType.TEXT);
    }
    return new Batch(batch.rows().conform(all), batch.places());
  }

  private static void requireFit(
      Map.Entry<String, Schema> first, Map.Entry<String, Schema> second) {
    for (String name : second.getValue().names().stream().filter(first.getValue()::has).toList()) {
      ColumnType one = first.getValue().type(name);
      ColumnType other = second.getValue().type(name);
      try {
        Schema.EMPTY.with(name, one).merge(Schema.EMPTY.with(name, other));
      } catch (TidetableException clash) {
        String orNumbers =
            one.isNumber() || other.isNumber()
                ? ", or \"decimal\" if all its values are numbers"
                : "";
        throw new TidetableException(
            "column %s is %s in %s and %s in %s. Give it one type, with --schema and a file of {%1$s: \"text\"}%6$s"
                .formatted(
                    Grid.quoted(name), one, first.getKey(), other, second.getKey(), orNumbers),
            clash);
      }
    }
  }
}

package dev.tidetable.internal.plan;

import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.internal.spi.InputSlot;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Which of several inputs has which column, and with what type.
 *
 * @param own each input's, under their names in the merge
 * @param known all of those together
 * @param merge its table also has the columns that --schema names and no input is known to have
 */
record MergedColumns(Map<String, Schema> own, Schema known, Merge merge) {
  /** It refuses types that clash. {@code found} has an entry for each of the spec's inputs. */
  static MergedColumns of(RunSpec spec, List<InputColumns> found, Columns read) {
    Map<String, Schema> typed = new LinkedHashMap<>();
    for (int i = 0; i < found.size(); i++) {
      Columns wanted = spec.inputs().get(i).request().columns();
      List<String> withNoValue = found.get(i).survey().withNoValue();
      typed.put(
          spec.inputs().get(i).name(),
          slot(spec, i)
              .rename(
                  only(
                      found.get(i).schema(),
                      name -> wanted.reads(name) && !withNoValue.contains(name))));
    }
    Schema types = Merge.common(typed);
    // One --schema for all inputs gives types, but does not say whose a column is.
    boolean sharesSchema =
        spec.inputs().stream()
                .map(input -> input.source().readOptions().schema())
                .distinct()
                .count()
            == 1;
    Map<String, Schema> own = new LinkedHashMap<>();
    for (int i = 0; i < found.size(); i++) {
      Columns wanted = spec.inputs().get(i).request().columns();
      ColumnSurvey survey = found.get(i).survey();
      Schema schema = found.get(i).schema();
      for (String name : survey.withNoValue()) {
        // In a file no value will follow, so where no input tells a type, any does.
        if (types.has(name) || !spec.first().source().isEndless()) {
          schema = schema.with(name, types.has(name) ? types.type(name) : ColumnType.TEXT);
        }
      }
      own.put(
          spec.inputs().get(i).name(),
          slot(spec, i)
              .rename(
                  only(
                      schema,
                      name ->
                          wanted.reads(name)
                              && !(sharesSchema && survey.unseen().contains(name)))));
    }
    Schema known = Merge.common(own);
    return new MergedColumns(own, known, new Merge(known.merge(types), read));
  }

  static Schema only(Schema all, Predicate<String> wanted) {
    List<String> names = all.names().stream().filter(wanted).toList();
    return Schema.of(names, names.stream().map(all::type).toList());
  }

  private static InputSlot slot(RunSpec spec, int input) {
    return spec.inputs().get(input).request().slot();
  }
}

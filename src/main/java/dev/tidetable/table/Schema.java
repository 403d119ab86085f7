package dev.tidetable.table;

import dev.tidetable.internal.text.Spelling;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The names and types of a table's columns, in order. The rows' times are not among them. */
public final class Schema implements Serializable {
  /** The most columns that a table can have. */
  public static final int MAX_COLUMNS = 10_000;

  /** No columns. */
  public static final Schema EMPTY = new Schema(new String[0], new ColumnType[0]);

  private static final long serialVersionUID = 1;
  private static final int SCAN_LIMIT = 8;

  private final String[] names;
  private final ColumnType[] types;

  @SuppressWarnings("serial") // A HashMap.
  private final @Nullable Map<String, Integer> positions;

  private Schema(String[] names, ColumnType[] types) {
    if (names.length > MAX_COLUMNS) {
      throw new TidetableException(names.length + " columns are past the limit of 10,000");
    }
    this.names = names;
    this.types = types;
    // A function makes a small schema for every window, and a scan of a few names beats a map.
    Map<String, Integer> index = names.length > SCAN_LIMIT ? new HashMap<>() : null;
    for (int i = 0; i < names.length; i++) {
      if (names[i].equals(Timetable.TIMESTAMP)) {
        throw new TidetableException(
            "\"timestamp\" names the rows' times; give the column another name");
      }
      if (index == null ? scan(names, names[i]) != i : index.put(names[i], i) != null) {
        throw new TidetableException("two columns are named \"" + names[i] + "\"");
      }
    }
    this.positions = index;
  }

  /** A schema of these names, each with the type at the same place. */
  public static Schema of(List<String> names, List<ColumnType> types) {
    if (names.size() != types.size()) {
      throw new IllegalArgumentException(names.size() + " names, but " + types.size() + " types");
    }
    return new Schema(names.toArray(new String[0]), types.toArray(new ColumnType[0]));
  }

  /** The number of columns. */
  public int size() {
    return names.length;
  }

  /** The names, in order. */
  public List<String> names() {
    return List.of(names);
  }

  /** The name of the column at a position. */
  public String name(int position) {
    return names[position];
  }

  /** The type of the column at a position. */
  public ColumnType type(int position) {
    return types[position];
  }

  /** The type of a column, which must exist. */
  public ColumnType type(String name) {
    return types[require(name)];
  }

  /** Whether there is a column of this name. */
  public boolean has(String name) {
    return indexOf(name) >= 0;
  }

  /** The position of a column, or -1. */
  public int indexOf(String name) {
    return positions == null ? scan(names, name) : positions.getOrDefault(name, -1);
  }

  /** The position of a column. If there is none, the error lists the columns that there are. */
  public int require(String name) {
    int position = indexOf(name);
    if (position < 0) {
      throw new TidetableException(Spelling.unknown("column", name, names()));
    }
    return position;
  }

  /** This schema with one more column, last, or with a new type for one that it has. */
  public Schema with(String name, ColumnType type) {
    int position = indexOf(name);
    if (position >= 0 && types[position] == type) {
      return this;
    }
    int size = position < 0 ? names.length + 1 : names.length;
    int at = position < 0 ? names.length : position;
    String[] newNames = Arrays.copyOf(names, size);
    ColumnType[] newTypes = Arrays.copyOf(types, size);
    newNames[at] = name;
    newTypes[at] = type;
    return new Schema(newNames, newTypes);
  }

  /**
   * The columns of both: these, then the other's new ones, with a last column {@code key} kept
   * last. A column that both have gets the {@link ColumnType#common} type, and it is an error if
   * there is none.
   */
  public Schema merge(Schema other) {
    if (equals(other)) {
      return this;
    }
    List<String> allNames = new ArrayList<>(Arrays.asList(names));
    List<ColumnType> allTypes = new ArrayList<>(Arrays.asList(types));
    int keyLast = names.length > 0 && names[names.length - 1].equals(Timetable.KEY) ? 1 : 0;
    for (int i = 0; i < other.names.length; i++) {
      int position = indexOf(other.names[i]);
      if (position >= 0) {
        boolean last = keyLast == 1 && position == names.length - 1;
        allTypes.set(last ? allTypes.size() - 1 : position, common(position, other.types[i]));
      } else {
        allNames.add(allNames.size() - keyLast, other.names[i]);
        allTypes.add(allTypes.size() - keyLast, other.types[i]);
      }
    }
    Schema merged = of(allNames, allTypes);
    return equals(merged) ? this : merged;
  }

  private ColumnType common(int position, ColumnType other) {
    ColumnType own = types[position];
    return own.common(other)
        .orElseThrow(() ->
            new TidetableException(
                "column \"%s\" is %s in some rows and %s in others"
                    .formatted(names[position], own, other)));
  }

  private static int scan(String[] names, String name) {
    for (int i = 0; i < names.length; i++) {
      if (names[i].equals(name)) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Schema that
            && Arrays.equals(types, that.types)
            && Arrays.equals(names, that.names));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(names);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < names.length; i++) {
      text.add(names[i] + " " + types[i]);
    }
    return text.toString();
  }
}

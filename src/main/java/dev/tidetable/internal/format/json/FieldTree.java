package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields met so far, with what is to be done with each. Events mostly list their fields in one
 * order, so each field remembers the next, and a name costs one comparison of bytes.
 */
final class FieldTree {
  private static final int MAX_NAME = 1000;

  /** Names that never repeat, such as ids, must not fill the heap. */
  private static final int MAX_FIELDS = 30_000;

  /** What is done with a field's value. */
  enum Use {
    SKIP,
    TIME,
    CELL
  }

  /** One name in one object. */
  static final class Field {
    final String column;
    final Use use;

    /** Whether any column that is read lies inside, should the value be an object. */
    final boolean readsInside;

    /** Whether the value is asked for by name, so that an object in its place is a fault. */
    final boolean named;

    /** Where the decoder puts the values, once their type is known. */
    @Nullable FittedColumn cells;

    private final String prefix;
    private final @Nullable SerializedString quoted;
    private @Nullable Map<String, Field> children;
    private @Nullable Field first;
    private @Nullable Field next;

    private Field(
        String name, String prefix, String column, Use use, boolean readsInside, boolean named) {
      this.prefix = prefix;
      this.column = column;
      this.use = use;
      this.readsInside = readsInside;
      this.named = named;
      this.quoted = hasSurrogate(name) ? null : new SerializedString(name);
    }
  }

  private final Envelope envelope;
  private final Columns columns;
  private final @Nullable String time;
  private final List<String> asked;
  private Field root = newRoot();
  private int size;

  FieldTree(Envelope envelope, Columns columns, @Nullable String time) {
    this.envelope = envelope;
    this.columns = columns;
    this.time = time;
    this.asked = new ArrayList<>(columns.declared());
    if (time != null) {
      asked.add(time);
    }
  }

  /** The parent of a row's own fields. */
  Field root() {
    if (size >= MAX_FIELDS) {
      root = newRoot();
      size = 0;
    }
    return root;
  }

  /** Moves the parser to the next name in an object. Gives its field, or null at the end. */
  @Nullable Field next(JsonParser parser, Field parent, @Nullable Field previous)
      throws IOException {
    Field expected = previous == null ? parent.first : previous.next;
    if (expected == null || expected.quoted == null) {
      parser.nextToken();
    } else if (parser.nextFieldName(expected.quoted)) {
      return expected;
    }
    return parser.currentToken() == JsonToken.END_OBJECT
        ? null
        : lookUp(parser.currentName(), parent, previous);
  }

  private Field lookUp(String name, Field parent, @Nullable Field previous) {
    if (parent.children == null) {
      parent.children = new HashMap<>();
    }
    Field field = parent.children.get(name);
    if (field == null) {
      field = create(name, parent.prefix + name);
      if (size >= MAX_FIELDS) {
        return field;
      }
      parent.children.put(name, field);
      size += 1 + field.prefix.length() / MAX_NAME;
    }
    if (previous == null) {
      parent.first = field;
    } else {
      previous.next = field;
    }
    return field;
  }

  private Field create(String name, String path) {
    String column = envelope.columnOf(path);
    String prefix = path + ".";
    boolean isTime = path.equals(time) || column.equals(time);
    Use use = isTime ? Use.TIME : columns.reads(column) ? Use.CELL : Use.SKIP;
    if (use == Use.CELL && column.length() > MAX_NAME) {
      throw new TidetableException(
          "the name " + Grid.quoted(column) + " is past the limit of 1,000 characters");
    }
    boolean askedInside = false;
    for (String other : asked) {
      askedInside |= other.startsWith(prefix);
    }
    boolean named = !askedInside && (isTime || asked.contains(column));
    return new Field(name, prefix, column, use, askedInside || columns.readsOthers(), named);
  }

  private static Field newRoot() {
    return new Field("", "", "", Use.SKIP, true, false);
  }

  private static boolean hasSurrogate(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (Character.isSurrogate(name.charAt(i))) {
        return true;
      }
    }
    return false;
  }
}

package dev.tidetable.table;

import dev.tidetable.internal.text.Spelling;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a column holds. A cell of any type can be missing. There is one instance of each type, so
 * {@code ==} compares them. To tell them all apart, switch on {@link #kind}.
 */
public abstract sealed class ColumnType implements Serializable {
  /** A type without its parameters. Each kind has its own class of {@link Column}. */
  public enum Kind {
    LONG,
    DOUBLE,
    DECIMAL,
    BOOLEAN,
    TEXT,
    TIME,
    DOUBLE_ARRAY
  }

  /** The most digits that a decimal has. */
  public static final int MAX_DIGITS = 38;

  /** Whole numbers of 64 bits. */
  public static final ColumnType LONG = new Plain(Kind.LONG, "long");

  /** Floating-point numbers, NaN and the infinities among them. */
  public static final ColumnType DOUBLE = new Plain(Kind.DOUBLE, "double");

  /**
   * Numbers of up to 38 significant digits, each with its own scale: 1.5 stays 1.5 beside 0.250.
   * See {@link #decimal} for those of one scale.
   */
  public static final ColumnType DECIMAL = new Plain(Kind.DECIMAL, "decimal");

  /** True or false. */
  public static final ColumnType BOOLEAN = new Plain(Kind.BOOLEAN, "boolean");

  /** Strings. */
  public static final ColumnType TEXT = new Plain(Kind.TEXT, "text");

  /** Instants, to the nanosecond. */
  public static final ColumnType TIME = new Plain(Kind.TIME, "time");

  /** Arrays of doubles, each of any length. */
  public static final ColumnType DOUBLE_ARRAY = new Plain(Kind.DOUBLE_ARRAY, "double[]");

  private static final long serialVersionUID = 1;
  private static final int DIGITS_OF_LONG = 19;

  private final Kind kind;
  private final String name;

  private ColumnType(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** Exact numbers of {@code precision} digits, of which {@code scale} come after the point. */
  public static Decimal decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_DIGITS || scale < 0 || scale > precision) {
      throw new TidetableException(
          "there is no type decimal(%d,%d): in decimal(P,S), P is from 1 to 38 and S from 0 to P"
              .formatted(precision, scale));
    }
    return Decimal.BY_DIGITS[precision][scale];
  }

  /** The type of column that holds {@code value}. */
  public static ColumnType of(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return DOUBLE;
    }
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return LONG;
    }
    if (value instanceof Boolean) {
      return BOOLEAN;
    }
    if (value instanceof CharSequence) {
      return TEXT;
    }
    if (value instanceof Instant) {
      return TIME;
    }
    if (value instanceof BigDecimal) {
      return DECIMAL;
    }
    if (value instanceof double[]) {
      return DOUBLE_ARRAY;
    }
    throw new TidetableException(
        "a cell holds a whole number, double, BigDecimal, boolean, String, Instant or double[], not"
            + " a "
            + value.getClass().getTypeName());
  }

  /** The type that {@link #toString} names, in any case. */
  public static ColumnType parse(String name) {
    String lower = name.strip().toLowerCase(Locale.ROOT);
    for (Kind kind : Kind.values()) {
      if (plain(kind).name.equals(lower)) {
        return plain(kind);
      }
    }
    Matcher digits = Decimal.NAME.matcher(lower);
    if (digits.matches()) {
      return decimal(Integer.parseInt(digits.group(1)), Integer.parseInt(digits.group(2)));
    }
    Stream<String> known = Stream.of(Kind.values()).map(kind -> plain(kind).name);
    throw new TidetableException(
        Spelling.unknown("type", name, Stream.concat(known, Stream.of("decimal(P,S)")).toList()));
  }

  /** Every type, with the decimals of each precision and scale last. */
  static List<ColumnType> all() {
    return Stream.concat(
            Stream.of(Kind.values()).map(ColumnType::plain),
            Stream.of(Decimal.BY_DIGITS).skip(1).flatMap(Stream::of))
        .toList();
  }

  private static ColumnType plain(Kind kind) {
    return switch (kind) {
      case LONG -> LONG;
      case DOUBLE -> DOUBLE;
      case DECIMAL -> DECIMAL;
      case BOOLEAN -> BOOLEAN;
      case TEXT -> TEXT;
      case TIME -> TIME;
      case DOUBLE_ARRAY -> DOUBLE_ARRAY;
    };
  }

  /** Which kind of type this is. */
  public final Kind kind() {
    return kind;
  }

  /** Whether a cell is one number: a whole one, a double or a decimal. */
  public final boolean isNumber() {
    return switch (kind) {
      case LONG, DOUBLE, DECIMAL -> true;
      case BOOLEAN, TEXT, TIME, DOUBLE_ARRAY -> false;
    };
  }

  /**
   * The type of a column with cells of both types, if there is one. Only numbers mix. Whole numbers
   * and doubles give doubles. A decimal and any number give the least {@link #decimal} that holds
   * both, or else {@link #DECIMAL}. {@link Column#as} refuses a value that would still change.
   */
  public final Optional<ColumnType> common(ColumnType other) {
    if (this == other) {
      return Optional.of(this);
    }
    if (!isNumber() || !other.isNumber()) {
      return Optional.empty();
    }
    if (kind != Kind.DECIMAL && other.kind != Kind.DECIMAL) {
      return Optional.of(DOUBLE);
    }
    if (asDecimal() instanceof Decimal a && other.asDecimal() instanceof Decimal b) {
      int scale = Math.max(a.scale, b.scale);
      int precision = Math.max(a.precision - a.scale, b.precision - b.scale) + scale;
      return Optional.of(precision <= MAX_DIGITS ? decimal(precision, scale) : DECIMAL);
    }
    return Optional.of(DECIMAL);
  }

  /** The type that these numbers have as decimals. */
  final ColumnType asDecimal() {
    return switch (kind) {
      case LONG -> decimal(DIGITS_OF_LONG, 0);
      case DECIMAL -> this;
      case DOUBLE, BOOLEAN, TEXT, TIME, DOUBLE_ARRAY -> DECIMAL;
    };
  }

  /** The name in lower case, as in schema files and messages. */
  @Override
  public final String toString() {
    return name;
  }

  final Object readResolve() {
    return parse(name);
  }

  private static final class Plain extends ColumnType {
    private static final long serialVersionUID = 1;

    private Plain(Kind kind, String name) {
      super(kind, name);
    }
  }

  /** The type {@code decimal(P,S)}, whose cells all have one scale. */
  public static final class Decimal extends ColumnType {
    private static final long serialVersionUID = 1;
    private static final Pattern NAME =
        Pattern.compile("decimal *\\( *(\\d{1,9}) *, *(\\d{1,9}) *\\)");
    private static final Decimal[][] BY_DIGITS =
        IntStream.rangeClosed(0, MAX_DIGITS)
            .mapToObj(Decimal::ofEachScale)
            .toArray(Decimal[][]::new);

    private final int precision;
    private final int scale;

    private Decimal(int precision, int scale) {
      super(Kind.DECIMAL, "decimal(" + precision + "," + scale + ")");
      this.precision = precision;
      this.scale = scale;
    }

    private static Decimal[] ofEachScale(int precision) {
      return IntStream.rangeClosed(0, precision)
          .mapToObj(scale -> new Decimal(precision, scale))
          .toArray(Decimal[]::new);
    }

    /** The most digits that a cell has, on both sides of the point. */
    public int precision() {
      return precision;
    }

    /** The number of digits after the point. */
    public int scale() {
      return scale;
    }
  }
}

package dev.tidetable.internal.format.cells;

import dev.tidetable.table.ColumnType;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a column's type from the majority of its values. Missing values do not vote. */
@SuppressWarnings("EnumOrdinal") // It only indexes the counts, and is never stored.
public final class TypeVotes {
  /** How many rows or events vote. */
  public static final int SAMPLE_SIZE = 1000;

  /** Who wins a tie. Text is last, since a stray word among numbers is the usual fault. */
  private static final List<ColumnType> PRECEDENCE =
      List.of(
          ColumnType.LONG,
          ColumnType.TIME,
          ColumnType.BOOLEAN,
          ColumnType.DOUBLE_ARRAY,
          ColumnType.TEXT);

  /** What one value is enough to show. */
  private enum Trait {
    /** A number that is not written as a whole one. */
    FRACTION,
    /** A fraction that a double would change. */
    FINER_THAN_DOUBLE,
    /** A whole number that a double would change. */
    WHOLE_PAST_DOUBLE,
    WHOLE_PAST_LONG,
    /** A number that no decimal holds. */
    PAST_DECIMAL,
    ARRAY_OF_DOUBLES,
    OTHER_ARRAY
  }

  private final long[] votes = new long[ColumnType.Kind.values().length];
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private long quotedNumbers;
  private long quotedNonFinite;

  /** The type of a column that has to have one though nothing speaks for any. */
  public static ColumnType withoutEvidence(Set<ColumnType> allowed) {
    if (allowed.contains(ColumnType.TEXT)) {
      return ColumnType.TEXT;
    }
    return allowed.contains(ColumnType.LONG) ? ColumnType.LONG : allowed.iterator().next();
  }

  /** Whether numbers of any type are asked for. Text that spells them then stays text. */
  public static boolean asksForNumbers(Set<ColumnType> allowed) {
    return allowed.size() > 1 && !allowed.contains(ColumnType.TEXT);
  }

  /** Whether a column may keep a type that it has been given. */
  public static boolean allows(Set<ColumnType> allowed, ColumnType type) {
    return allowed.contains(type) || (type == ColumnType.TEXT && asksForNumbers(allowed));
  }

  /** Counts a boolean, a time or text. */
  public void add(ColumnType type) {
    votes[type.kind().ordinal()]++;
  }

  /**
   * Counts a number, as Java spells it. A quoted one is a number among numbers, and otherwise text.
   * So is a whole one that no type holds.
   */
  public void addNumber(String number, boolean quoted) {
    boolean whole = isWhole(number);
    boolean finite = !NumberArray.isNonFinite(number);
    boolean isDecimal = finite && DecimalCells.holds(number);
    note(Trait.FRACTION, !whole);
    note(Trait.PAST_DECIMAL, !isDecimal);
    if (isDecimal && number.length() > Rounding.SAFE_DIGITS) {
      noteDigits(number, whole);
    }
    if (quoted && !finite) {
      quotedNonFinite++;
    } else if (quoted || (whole && !isDecimal)) {
      quotedNumbers++;
    } else {
      add(ColumnType.LONG);
    }
  }

  /** Counts an array. One that doubles would change makes text of them all. */
  public void addArray(NumberArray.Kind kind) {
    add(ColumnType.DOUBLE_ARRAY);
    note(Trait.ARRAY_OF_DOUBLES, kind == NumberArray.Kind.DOUBLES);
    note(Trait.OTHER_ARRAY, kind != NumberArray.Kind.DOUBLES && kind != NumberArray.Kind.EMPTY);
  }

  /** Counts all that {@code other} has counted. */
  public void addAll(TypeVotes other) {
    for (int i = 0; i < votes.length; i++) {
      votes[i] += other.votes[i];
    }
    traits.addAll(other.traits);
    quotedNumbers += other.quotedNumbers;
    quotedNonFinite += other.quotedNonFinite;
  }

  /** The type with the most votes that {@link #allows} lets pass, or null if nothing has voted. */
  public @Nullable ColumnType winner(Set<ColumnType> allowed) {
    if (areNumbersQuoted() && asksForNumbers(allowed)) {
      return ColumnType.TEXT;
    }
    ColumnType best = withoutEvidence(allowed);
    long most = 0;
    long total = 0;
    for (ColumnType type : PRECEDENCE) {
      long count = support(type);
      total += count;
      if (count > most && allowed.contains(type)) {
        best = type;
        most = count;
      }
    }
    if (total == 0) {
      return null;
    }
    return best == ColumnType.LONG && allowed.size() > 1 ? numberType() : best;
  }

  /**
   * The type that holds all the numbers. A guessed decimal has no fixed scale, so that later values
   * fit whatever their digits.
   */
  private ColumnType numberType() {
    boolean fractions = traits.contains(Trait.FRACTION);
    boolean needsDecimal =
        traits.contains(Trait.FINER_THAN_DOUBLE)
            || traits.contains(fractions ? Trait.WHOLE_PAST_DOUBLE : Trait.WHOLE_PAST_LONG);
    if (needsDecimal && !(fractions && traits.contains(Trait.PAST_DECIMAL))) {
      return ColumnType.DECIMAL;
    }
    return fractions ? ColumnType.DOUBLE : ColumnType.LONG;
  }

  private static boolean isWhole(String number) {
    for (int i = 0; i < number.length(); i++) {
      char c = number.charAt(i);
      if (c != '-' && (c < '0' || c > '9')) {
        return false;
      }
    }
    return true;
  }

  private void noteDigits(String number, boolean whole) {
    if (whole) {
      note(Trait.WHOLE_PAST_DOUBLE, !Rounding.isDouble(number));
      note(Trait.WHOLE_PAST_LONG, new BigInteger(number).bitLength() >= Long.SIZE);
    } else {
      note(Trait.FINER_THAN_DOUBLE, Rounding.changes(number, Double.parseDouble(number)));
    }
  }

  private void note(Trait trait, boolean shown) {
    if (shown) {
      traits.add(trait);
    }
  }

  private boolean areNumbersQuoted() {
    return quotedNumbers > 0 && count(ColumnType.LONG) == 0;
  }

  private long support(ColumnType type) {
    long numbers = count(ColumnType.LONG) + quotedNumbers + quotedNonFinite;
    long arrays = count(ColumnType.DOUBLE_ARRAY);
    boolean ofDoubles =
        traits.contains(Trait.ARRAY_OF_DOUBLES) && !traits.contains(Trait.OTHER_ARRAY);
    return switch (type.kind()) {
      case LONG, DOUBLE, DECIMAL -> areNumbersQuoted() ? 0 : numbers;
      case DOUBLE_ARRAY -> ofDoubles ? arrays : 0;
      case TEXT -> count(type) + (areNumbersQuoted() ? numbers : 0) + (ofDoubles ? 0 : arrays);
      case TIME, BOOLEAN -> count(type);
    };
  }

  private long count(ColumnType type) {
    return votes[type.kind().ordinal()];
  }
}

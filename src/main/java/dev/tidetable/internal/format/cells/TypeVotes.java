package dev.tidetable.internal.format.cells;

import dev.tidetable.table.ColumnType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a column's type from the majority of its values. Missing values do not vote. */
public final class TypeVotes {
  /** How many rows or events vote. */
  public static final int SAMPLE_SIZE = 1000;

  /** Who wins a tie. Text is last, since a stray word among numbers is the usual fault. */
  private static final List<ColumnType> PRECEDENCE =
      List.of(ColumnType.LONG, ColumnType.TIME, ColumnType.BOOLEAN, ColumnType.TEXT);

  private final long[] votes = new long[ColumnType.Kind.values().length];
  private long quotedNumbers;
  private boolean quotedFraction;

  /** The type of a column that has to have one though nothing speaks for any. */
  public static ColumnType withoutEvidence(Set<ColumnType> allowed) {
    if (allowed.contains(ColumnType.TEXT)) {
      return ColumnType.TEXT;
    }
    return allowed.contains(ColumnType.LONG) ? ColumnType.LONG : allowed.iterator().next();
  }

  /** Counts a value of this type. */
  public void add(ColumnType type) {
    votes[type.kind().ordinal()]++;
  }

  /** Counts a string that spells a number. It is a number among numbers, and otherwise text. */
  public void addQuotedNumber(boolean whole) {
    quotedNumbers++;
    quotedFraction |= !whole;
  }

  /** Counts all that {@code other} has counted. */
  public void addAll(TypeVotes other) {
    for (int i = 0; i < votes.length; i++) {
      votes[i] += other.votes[i];
    }
    quotedNumbers += other.quotedNumbers;
    quotedFraction |= other.quotedFraction;
  }

  /**
   * The allowed type with the most votes, or null if nothing has voted. Whole numbers and doubles
   * vote together, and one double among them makes the column double.
   */
  public @Nullable ColumnType winner(Set<ColumnType> allowed) {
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
    boolean fractions = count(ColumnType.DOUBLE) > 0 || quotedFraction;
    return best == ColumnType.LONG && fractions && allowed.contains(ColumnType.DOUBLE)
        ? ColumnType.DOUBLE
        : best;
  }

  private long support(ColumnType type) {
    long numbers = count(ColumnType.LONG) + count(ColumnType.DOUBLE);
    return switch (type.kind()) {
      case LONG, DOUBLE, DECIMAL -> numbers == 0 ? 0 : numbers + quotedNumbers;
      case TEXT -> count(type) + (numbers == 0 ? quotedNumbers : 0);
      case TIME, BOOLEAN, DOUBLE_ARRAY -> count(type);
    };
  }

  private long count(ColumnType type) {
    return votes[type.kind().ordinal()];
  }
}

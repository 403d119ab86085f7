package dev.tidetable.internal.engine;

import dev.tidetable.internal.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a run has done, and what it holds. */
public final class Counts {
  /** One figure. */
  public enum Figure {
    ROWS_IN(Kind.TOTAL),
    ROWS_OUT(Kind.TOTAL),
    WINDOWS(Kind.TOTAL),
    LATE(Kind.TOTAL),
    /** All that was set aside: events that cannot be read, and the next three. */
    REJECTED(Kind.TOTAL),
    REJECTED_LATE(Kind.TOTAL),
    /** Results that the output cannot take. They are among {@link #ROWS_OUT} too. */
    REJECTED_RESULTS(Kind.TOTAL),
    /** Rows that a step has set aside. */
    REJECTED_BY_STEPS(Kind.TOTAL),
    SKIPPED(Kind.TOTAL),
    WAITING(Kind.LEVEL),
    GROUPS(Kind.LEVEL),
    OPEN_WINDOWS(Kind.LEVEL),
    ENOUGH_DELAY_MILLIS(Kind.MAXIMUM),
    LAG_MILLIS(Kind.MAXIMUM);

    private final Kind kind;
    private final String label =
        Pattern.compile("_(.)")
            .matcher(name().toLowerCase(Locale.ROOT))
            .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));

    Figure(Kind kind) {
      this.kind = kind;
    }

    /** Whether it only grows, as against saying how things stand now. */
    public boolean accumulates() {
      return kind == Kind.TOTAL;
    }

    /** Whether parallel workers' figures combine to their largest, not their sum. */
    public boolean isMaximum() {
      return kind == Kind.MAXIMUM;
    }

    /** The name in metrics and JSON, such as {@code rowsIn}. */
    public String label() {
      return label;
    }
  }

  private enum Kind {
    TOTAL,
    LEVEL,
    MAXIMUM
  }

  private final long[] values = new long[Figure.values().length];

  @SuppressWarnings("EnumOrdinal") // Only an index in memory; stored counts go by name.
  public long get(Figure figure) {
    return values[figure.ordinal()];
  }

  @SuppressWarnings("EnumOrdinal")
  public void set(Figure figure, long value) {
    values[figure.ordinal()] = value;
  }

  public void add(Figure figure, long amount) {
    set(figure, figure.isMaximum() ? Math.max(get(figure), amount) : get(figure) + amount);
  }

  /** A copy in which the figures that accumulate count from {@code earlier} on. */
  public Counts since(Counts earlier) {
    Counts difference = new Counts();
    for (Figure figure : Figure.values()) {
      difference.set(figure, get(figure) - (figure.accumulates() ? earlier.get(figure) : 0));
    }
    return difference;
  }

  /** What would have kept rows from being late, given {@link Figure#ENOUGH_DELAY_MILLIS}. */
  public static String delayAdvice(Duration enough) {
    return "--max-delay " + Durations.format(enough) + " would have been enough";
  }

  public Counts copy() {
    return since(new Counts());
  }

  /** Adds a group to the figures, or with -1 takes it out while it changes. */
  void addGroup(Group group, List<RunStage> stages, int sign) {
    if (!group.isEmpty()) {
      add(Figure.GROUPS, sign);
      for (int index = 0; index < stages.size(); index++) {
        if (!stages.get(index).policy.takesAnyTime() && group.stage(index).holdsRows()) {
          add(Figure.OPEN_WINDOWS, sign);
        }
      }
    }
  }
}

package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import java.math.BigDecimal;
import java.util.Set;

/**
 * One column of events, batch after batch. It takes a value of any kind that fits its type without
 * change, and throws a TidetableException for one that does not.
 *
 * <p>Whole numbers widen to doubles at the first double, unless that would change an earlier one.
 * What it has learnt outlasts a batch, so the same events are rejected however batches are cut.
 */
public final class FittedColumn {
  /** Any whole number of this many characters fits a long. */
  static final int SAFE_DIGITS = 18;

  private static final int NEVER = Integer.MAX_VALUE;
  private static final int EARLIER_BATCH = -1;
  private static final double EXACT_BELOW = 0x1p53;

  private final String name;
  private final boolean mayWiden;
  private final TimeParser times;
  private ColumnBuilder cells;

  // Each is the row at which it came about, so that taking a row back takes back its effects.
  private int widenedAt = NEVER;
  private int beyondDoublesAt = NEVER;
  private int usedAt = NEVER;

  /** A column that starts as {@code type}, and widens if doubles are among the allowed types. */
  public FittedColumn(String name, ColumnType type, Set<ColumnType> allowed, TimeParser times) {
    this.name = name;
    this.mayWiden = allowed.contains(ColumnType.DOUBLE);
    this.times = type == ColumnType.TIME ? times.forColumn(name) : times;
    this.cells = new ColumnBuilder(type, 0);
  }

  /** Whether a column of numbers takes this text. */
  public static boolean isNumber(String text) {
    return switch (Spelled.by(text)) {
      case WHOLE_NUMBER, DECIMAL, NON_FINITE -> true;
      case TIME, OTHER -> false;
    };
  }

  public ColumnType type() {
    return cells.type();
  }

  /** Starts a batch of about this many rows. */
  public void start(int expectedRows) {
    cells = new ColumnBuilder(cells.type(), expectedRows);
  }

  /** Makes {@code row} the one that is added next. Rows that were passed over are missing. */
  void moveTo(int row) {
    if (cells.size() != row) {
      if (cells.size() > row) {
        throw new TidetableException(label() + " is given twice");
      }
      padTo(row);
    }
    if (row < usedAt) {
      usedAt = row;
    }
  }

  /** Whether a row that was kept has had this column. */
  boolean isUsed() {
    return usedAt != NEVER;
  }

  public void addMissing() {
    cells.addMissing();
  }

  public void addLong(long value) {
    if (cells.type() == ColumnType.LONG) {
      if (beyondDoublesAt == NEVER && !ColumnBuilder.fitsDouble(value)) {
        beyondDoublesAt = cells.size();
      }
      cells.addBits(value);
    } else if (cells.type() == ColumnType.DOUBLE) {
      if (!ColumnBuilder.fitsDouble(value)) {
        throw wouldChange(Long.toString(value));
      }
      cells.addDouble((double) value);
    } else {
      addText(Long.toString(value));
    }
  }

  public void addDouble(double value) {
    if (cells.type() == ColumnType.DOUBLE) {
      cells.addBits(Double.doubleToRawLongBits(value));
    } else if (cells.type() != ColumnType.LONG) {
      addText(Double.toString(value));
    } else if (mayWiden && beyondDoublesAt == NEVER) {
      widenedAt = cells.size();
      convertTo(ColumnType.DOUBLE);
      cells.addDouble(value);
    } else if (value == Math.rint(value) && Math.abs(value) < EXACT_BELOW) {
      cells.addBits((long) value);
    } else {
      String why = mayWiden ? ", some of them too large for doubles" : "";
      throw misfit(Double.toString(value), "whole numbers" + why);
    }
  }

  void addBoolean(boolean value) {
    if (cells.type() == ColumnType.BOOLEAN) {
      cells.addBoolean(value);
    } else {
      addText(Boolean.toString(value));
    }
  }

  /** Adds text to a text column, and what it spells to any other. */
  public void addText(String text) {
    switch (cells.type().kind()) {
      case DECIMAL, DOUBLE_ARRAY -> throw misfit(Grid.quoted(text));
      case TEXT -> cells.addText(text);
      case LONG, DOUBLE -> addNumber(text);
      case TIME -> addTime(text.strip().toCharArray(), 0, text.strip().length());
      case BOOLEAN -> {
        if (!text.equals("true") && !text.equals("false")) {
          throw misfit(Grid.quoted(text));
        }
        cells.addBoolean(text.equals("true"));
      }
    }
  }

  /** Adds to a time column. */
  void addTime(char[] text, int offset, int length) {
    try {
      cells.addBits(times.parse(text, offset, length));
    } catch (TidetableException e) {
      throw new TidetableException(label() + ": " + e.getMessage(), e);
    }
  }

  private void addNumber(String text) {
    switch (Spelled.by(text)) {
      case NON_FINITE -> addDouble(Double.parseDouble(text));
      case DECIMAL -> addDouble(finite(text));
      case WHOLE_NUMBER -> addWholeNumber(text);
      case TIME, OTHER -> throw misfit(Grid.quoted(text));
    }
  }

  private void addWholeNumber(String digits) {
    if (digits.length() <= SAFE_DIGITS) {
      addLong(Long.parseLong(digits));
      return;
    }
    BigDecimal exact = new BigDecimal(digits);
    if (exact.unscaledValue().bitLength() < Long.SIZE) {
      addLong(exact.longValue());
    } else if (cells.type() == ColumnType.LONG) {
      throw misfit(Grid.quoted(digits), "whole numbers of 64 bits");
    } else if (new BigDecimal(finite(digits)).compareTo(exact) == 0) {
      addDouble(exact.doubleValue());
    } else {
      throw wouldChange(Grid.quoted(digits));
    }
  }

  private double finite(String number) {
    double value = NumberInput.parseDouble(number, /* useFastParser= */ true);
    if (Double.isInfinite(value)) {
      throw new TidetableException(
          label() + ": " + Grid.quoted(number) + " is too large for a double");
    }
    return value;
  }

  /** Drops the rows from {@code row} on, as if they had never come. */
  public void takeBack(int row) {
    if (cells.size() > row) {
      cells.truncate(row);
    }
    if (widenedAt != NEVER && widenedAt >= row) {
      convertTo(ColumnType.LONG);
      widenedAt = NEVER;
    }
    beyondDoublesAt = beyondDoublesAt >= row ? NEVER : beyondDoublesAt;
    usedAt = usedAt >= row ? NEVER : usedAt;
  }

  /** Ends the batch, with missing cells up to {@code rowCount}. */
  public Column build(int rowCount) {
    padTo(rowCount);
    widenedAt = NEVER;
    beyondDoublesAt = beyondDoublesAt == NEVER ? NEVER : EARLIER_BATCH;
    usedAt = usedAt == NEVER ? NEVER : EARLIER_BATCH;
    return cells.build();
  }

  private void padTo(int rowCount) {
    while (cells.size() < rowCount) {
      cells.addMissing();
    }
  }

  private void convertTo(ColumnType type) {
    cells = new ColumnBuilder(type, 0).addAll(cells.build());
  }

  /** The error for a value, in words, of the wrong kind. */
  TidetableException misfit(String value) {
    return misfit(
        value,
        switch (cells.type().kind()) {
          case LONG, DOUBLE, DECIMAL -> "numbers";
          case DOUBLE_ARRAY -> "arrays of numbers";
          case BOOLEAN -> "true and false";
          case TIME -> "times";
          case TEXT -> "text";
        });
  }

  private TidetableException misfit(String value, String holds) {
    return new TidetableException(label() + " holds " + holds + ", not " + value);
  }

  private TidetableException wouldChange(String number) {
    return new TidetableException(
        label() + " holds doubles, in which the whole number " + number + " would change");
  }

  private String label() {
    return "column " + Grid.quoted(name);
  }
}

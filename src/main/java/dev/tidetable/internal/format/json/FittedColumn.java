package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.NumberInput;
import dev.tidetable.internal.format.cells.DecimalCells;
import dev.tidetable.internal.format.cells.NumberArray;
import dev.tidetable.internal.format.cells.Rounding;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.spi.RunTypes.Decision;
import dev.tidetable.internal.spi.RunTypes.Question;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One column of events, batch after batch. It takes a value of any kind that fits its type, and
 * throws a TidetableException for one that does not. Earlier values have no say in that.
 *
 * <p>A column of whole numbers takes either fractions, as doubles, or numbers that are too large
 * for doubles. Until it is told which, it answers such a value with a proposal, and the value has
 * to be taken back and added again.
 */
public final class FittedColumn {
  /** Any whole number of this many characters fits a long. */
  static final int SAFE_DIGITS = 18;

  private static final String AS_DECIMAL = "; make the column decimal with --schema";

  private final String name;
  private final boolean takesAnyNumber;
  private final boolean spellsNumbers;
  private final TimeParser times;
  private final Consumer<Decision> proposals;
  private @Nullable NumberArray array;
  private ColumnBuilder cells;
  private boolean undecided;

  /** Whether a number that is rounded would be news. */
  private boolean watches;

  private @Nullable String notice;

  /** A column of {@code type}, if the function allows that. */
  public FittedColumn(
      String name,
      ColumnType type,
      Set<ColumnType> allowed,
      TimeParser times,
      Consumer<Decision> proposals) {
    ColumnType own = TypeVotes.allows(allowed, type) ? type : TypeVotes.withoutEvidence(allowed);
    this.name = name;
    this.takesAnyNumber = allowed.size() > 1;
    this.spellsNumbers = own == ColumnType.TEXT && TypeVotes.asksForNumbers(allowed);
    this.times = own == ColumnType.TIME ? times.forColumn(name) : times;
    this.proposals = proposals;
    this.cells = new ColumnBuilder(own, 0);
    this.undecided = own == ColumnType.LONG && takesAnyNumber;
    this.watches = takesAnyNumber;
  }

  /** Whether a column of numbers takes this text. */
  public static boolean isNumber(String text) {
    return switch (Spelled.by(text)) {
      case WHOLE_NUMBER, FRACTION, NON_FINITE -> true;
      case TIME, OTHER -> false;
    };
  }

  public ColumnType type() {
    return cells.type();
  }

  /** Whether it takes any text, and not just that of a number or a time. */
  public boolean takesAnyText() {
    return cells.type() == ColumnType.TEXT && !spellsNumbers;
  }

  /** Follows the run's decision on its whole numbers, if there is one. */
  public void follow(KnownTypes run) {
    ColumnType answer = undecided ? run.answer(Question.WIDENING, name) : null;
    undecided &= answer == null;
    if (answer == ColumnType.DOUBLE) {
      cells = new ColumnBuilder(answer, 0).addAll(cells.build());
    }
  }

  public int size() {
    return cells.size();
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
  }

  public void addMissing() {
    cells.addMissing();
  }

  public void addLong(long value) {
    if (cells.type() == ColumnType.LONG) {
      if (undecided && !ColumnBuilder.fitsDouble(value)) {
        propose(ColumnType.LONG);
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
    } else {
      addText(Double.toString(value));
    }
  }

  /** Adds the finite number that a parser is at to a column of doubles. */
  void addDouble(double value, JsonParser parser) throws IOException {
    int length = parser.getTextLength();
    if (length > Rounding.SAFE_DIGITS
        && watches
        && Rounding.changes(parser.getTextCharacters(), parser.getTextOffset(), length, value)) {
      noteRounding();
    }
    cells.addBits(Double.doubleToRawLongBits(value));
  }

  /** Adds a number's digits to a column of decimals. */
  void addDecimal(char[] text, int offset, int length) {
    try {
      DecimalCells.add(cells, text, offset, length);
    } catch (TidetableException e) {
      throw labelled(e);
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
      case TEXT -> cells.addText(spellsNumbers ? requireNumber(text) : text);
      case LONG, DOUBLE -> addNumber(text);
      case DECIMAL -> addDecimal(requireNumber(text).toCharArray(), 0, text.length());
      case TIME -> addTime(text.strip().toCharArray(), 0, text.strip().length());
      case DOUBLE_ARRAY -> {
        NumberArray.Kind kind = array().read(text);
        if (kind == NumberArray.Kind.NONE) {
          throw misfit(Grid.quoted(text));
        }
        addArrayRead(kind);
      }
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
      throw labelled(e);
    }
  }

  /** Adds the array whose start a parser is at to a column of arrays. */
  void addArray(JsonParser parser) throws IOException {
    addArrayRead(array().read(parser));
  }

  private void addArrayRead(NumberArray.Kind kind) {
    try {
      array().addTo(cells);
    } catch (TidetableException e) {
      throw labelled(e);
    }
    if (kind == NumberArray.Kind.ROUNDED && watches) {
      noteRounding();
    }
  }

  private NumberArray array() {
    if (array == null) {
      array = new NumberArray();
    }
    return array;
  }

  private String requireNumber(String text) {
    switch (Spelled.by(text)) {
      case WHOLE_NUMBER, FRACTION -> finite(text);
      case NON_FINITE -> {}
      case TIME, OTHER -> throw misfit(Grid.quoted(text));
    }
    return text;
  }

  private void addNumber(String text) {
    switch (Spelled.by(text)) {
      case NON_FINITE -> addFraction(text, Double.parseDouble(text));
      case FRACTION -> addFraction(text, finite(text));
      case WHOLE_NUMBER -> addWholeNumber(text);
      case TIME, OTHER -> throw misfit(Grid.quoted(text));
    }
  }

  private void addFraction(String text, double value) {
    if (cells.type() == ColumnType.DOUBLE) {
      if (watches && Rounding.changes(text, value)) {
        noteRounding();
      }
      cells.addDouble(value);
    } else if (value == Math.rint(value)
        && Math.abs(value) < 0x1p53
        && !Rounding.changes(text, value)) {
      cells.addBits((long) value);
    } else if (undecided) {
      propose(ColumnType.DOUBLE);
      cells.addMissing();

    } else if (takesAnyNumber) {
      throw misfit(text + AS_DECIMAL, "whole numbers, some of them too large for doubles");
    } else {
      throw misfit(text, "whole numbers");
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
      return;
    }
    double nearest = finite(digits);
    boolean isDouble = Rounding.isDouble(digits);
    // Whether the column has widened yet must not decide.
    if (isDouble && (undecided || cells.type() == ColumnType.DOUBLE)) {
      addFraction(digits, nearest);
    } else if (cells.type() == ColumnType.LONG) {
      throw misfit(Grid.quoted(digits) + AS_DECIMAL, "whole numbers of 64 bits");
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

  private void propose(ColumnType type) {
    proposals.accept(new Decision(Question.WIDENING, name, type));
  }

  private void noteRounding() {
    watches = false;
    notice = Rounding.notice(name, cells.type());
  }

  /** Hands over what a person should hear of, once. */
  public void tell(List<String> notices) {
    if (notice != null) {
      notices.add(notice);
      notice = null;
    }
  }

  /** Drops the rows from {@code row} on. */
  public void takeBack(int row) {
    if (cells.size() > row) {
      cells.truncate(row);
    }
  }

  /** Ends the batch, with missing cells up to {@code rowCount}. */
  public Column build(int rowCount) {
    padTo(rowCount);
    return cells.build();
  }

  private void padTo(int rowCount) {
    while (cells.size() < rowCount) {
      cells.addMissing();
    }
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
          case TEXT -> spellsNumbers ? "numbers" : "text";
        });
  }

  private TidetableException misfit(String value, String holds) {
    return new TidetableException(label() + " holds " + holds + ", not " + value);
  }

  private TidetableException wouldChange(String number) {
    return new TidetableException(
        label()
            + " holds doubles, in which the whole number "
            + number
            + " would change"
            + AS_DECIMAL);
  }

  private TidetableException labelled(TidetableException e) {
    return new TidetableException(label() + ": " + e.getMessage(), e);
  }

  private String label() {
    return "column " + Grid.quoted(name);
  }
}

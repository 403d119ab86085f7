package dev.tidetable.internal.format.time;

import dev.tidetable.internal.format.time.TimeSpellings.Spelled;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Powers;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.UsageException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads times: ISO 8601, the other usual spellings, epoch numbers, or what {@code --time-format}
 * says. ISO 8601 is read whatever the format, since it means one thing only. An instance serves one
 * thread.
 */
public final class TimeParser {
  /** In place of a time. No time has this value. */
  public static final long NONE = Long.MIN_VALUE;

  /** The format of a spreadsheet's serial numbers: local days since 30 December 1899. */
  public static final String SPREADSHEET_DAYS = "excel";

  /** The format of local days since 1 January 1970, in which databases give dates. */
  public static final String EPOCH_DAYS = "epoch-d";

  /** The last way on from a time that occurs twice. It would merge rows of both hours. */
  public static final String OR_SAY_WHICH_HOUR =
      "or if all such times are of one hour, give --repeated-hour first or second";

  private static final Pattern ISO_START = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]");
  private static final Pattern DAY_START =
      Pattern.compile("(?:[A-Za-z]+\\.?,? +)?\\d\\d?(?:\\D|$)");
  private static final long BILLION = 1_000_000_000L;
  private static final int LONGEST = 100;
  private static final int DATE_LENGTH = "2024-01-01".length();
  private static final int SECONDS_END = "2024-01-01T00:00:00".length();

  private final ReadOptions options;
  private final LocalZone localZone;
  private final ZoneId givenZone;
  private final RepeatedHour repeatedHour;
  private final @Nullable DayClues clues;
  private final boolean spreadsheetDays;
  private final boolean epochDays;
  private final @Nullable DayOrder patternOrder;
  private final int epochUnit;
  private final @Nullable TimePattern pattern;
  private final char[] scratch = new char[LONGEST];
  private @Nullable TimeSpellings spellings;
  private @Nullable ZoneOffsetTransition repeat;
  private boolean readLocal;
  private int lastDate = -1;
  private long lastMidnight;

  /** A parser that takes each time by itself, as for a topic. */
  public TimeParser(ReadOptions options) {
    this(options, LocalZone.of(options, options.time()), null);
  }

  /** With {@code clues}, a date that reads two ways is noted there and is no error. */
  public TimeParser(ReadOptions options, LocalZone localZone, @Nullable DayClues clues) {
    String format = options.timeFormat();
    this.options = options;
    this.localZone = localZone;
    this.givenZone = options.zone().normalized();
    this.repeatedHour = options.repeatedHour();
    this.clues = clues;
    this.spreadsheetDays = SPREADSHEET_DAYS.equals(format);
    this.epochDays = EPOCH_DAYS.equals(format);
    this.epochUnit = format == null ? EpochNumbers.BY_SIZE : EpochNumbers.unitOf(format);
    this.pattern = format == null || countsUnits(format) ? null : new TimePattern(format);
    this.patternOrder = pattern == null ? null : pattern.dayOrder();
  }

  /**
   * The parser for a column other than the rows' times, whose heading may name another zone. One
   * that says UTC stays so beside local times, whatever zone is given for those.
   */
  public TimeParser forColumn(String heading) {
    LocalZone named = LocalZone.namedIn(heading);
    if (named == null) {
      return this;
    }
    return new TimeParser(
        options, named.equals(LocalZone.UTC) ? named : LocalZone.of(options, heading), clues);
  }

  /** Whether a time format is one for numbers, not a pattern. */
  public static boolean countsUnits(String format) {
    return format.equals(SPREADSHEET_DAYS)
        || format.equals(EPOCH_DAYS)
        || EpochNumbers.unitOf(format) != EpochNumbers.BY_SIZE;
  }

  /** Nanoseconds since 1970. Text that is no time, or could be either of two, is an error. */
  public long parse(CharSequence text) {
    String trimmed = text.toString().strip();
    if (trimmed.length() > LONGEST) {
      throw notATime(trimmed, "");
    }
    trimmed.getChars(0, trimmed.length(), scratch, 0);
    return parse(scratch, 0, trimmed.length());
  }

  /** As {@link #parse(CharSequence)}, for {@code length} characters with no space around them. */
  public long parse(char[] text, int offset, int length) {
    long nanos = parseFirst(text, offset, length);
    if (repeat != null) {
      throw new TidetableException(
          occursTwice(new String(text, offset, length), repeat)
              + "; write the offset after it, "
              + (clues == null ? "" : "read the column as text with --schema, ")
              + OR_SAY_WHICH_HOUR);
    }
    return nanos;
  }

  /** As {@link #parse}, but a local time that occurs twice gives the first, and {@link #repeat}. */
  public long parseFirst(char[] text, int offset, int length) {
    repeat = null;
    long nanos = pattern == null ? parseIso(text, offset, offset + length) : NONE;
    return nanos != NONE ? nanos : parseOther(text, offset, length);
  }

  /** The clock change that makes the time last parsed occur twice, or null. */
  public @Nullable ZoneOffsetTransition repeat() {
    return repeat;
  }

  /** The zone that it has given to times that name none, or null if it has met no such time. */
  public @Nullable ZoneId assumedZone() {
    return readLocal ? localZone.zone() : null;
  }

  /** Whether the text is a date in one of the usual spellings, read whichever way. No number is. */
  public boolean isSpelledTime(String text) {
    if (text.length() > LONGEST || !hasDigitsAndMore(text)) {
      return false;
    }
    char[] chars = text.toCharArray();
    try {
      return parseIso(chars, 0, chars.length) != NONE || spellings().parse(text) != null;
    } catch (TidetableException e) {
      // It has the form of a time, and reading it will say what is wrong with it.
      return true;
    }
  }

  private static boolean hasDigitsAndMore(String text) {
    int digits = 0;
    for (int i = 0; i < text.length(); i++) {
      digits += Character.isDigit(text.charAt(i)) ? 1 : 0;
    }
    return digits >= 3 && text.length() - digits > (text.indexOf('.') < 0 ? 0 : 1);
  }

  private long parseOther(char[] text, int offset, int length) {
    if (length > LONGEST) {
      throw notATime(new String(text, offset, LONGEST), "");
    }
    boolean maybeCompactDate =
        epochUnit == EpochNumbers.BY_SIZE && isCompactDate(text, offset, length);
    if (pattern == null && !maybeCompactDate) {
      long nanos =
          spreadsheetDays || epochDays
              ? parseDays(text, offset, offset + length)
              : EpochNumbers.parse(text, offset, offset + length, epochUnit);
      if (nanos != NONE) {
        return nanos;
      }
    }
    String string = new String(text, offset, length);
    Spelled spelled;
    try {
      spelled = pattern == null ? spellings().parse(string) : pattern.parse(string);
    } catch (TidetableException e) {
      long nanos = parseIso(text, offset, offset + length);
      if (nanos != NONE) {
        return nanos;
      }
      spelled = pattern == null || e instanceof UsageException ? null : besidePattern(string);
      if (spelled == null) {
        throw e;
      }
    }
    if (spelled == null) {
      throw notATime(
          string,
          maybeCompactDate
              ? "; if it counts from 1970, give --time-format epoch-s or epoch-ms"
              : "; if it is one, give its pattern with --time-format");
    }
    LocalDateTime clock = spelled.local();
    String own = spelled.zone();
    long seconds = clock.toEpochSecond(ZoneOffset.UTC);
    seconds = own == null ? toEpoch(seconds) : toEpoch(seconds, zoneNamed(own, clock, string));
    return toNanos(
        seconds, clock.getLong(ChronoField.NANO_OF_SECOND), text, offset, offset + length);
  }

  /**
   * A pattern is mostly given for the order of day and month. That also holds for a row that has no
   * clock, another fraction or a zone.
   */
  private @Nullable Spelled besidePattern(String text) {
    boolean known =
        ISO_START.matcher(text).lookingAt()
            ? patternOrder != null || (pattern != null && pattern.startsAsIso())
            : patternOrder != null && DAY_START.matcher(text).lookingAt();
    return known ? spellings().parse(text) : null;
  }

  private ZoneId zoneNamed(String name, LocalDateTime clock, String text) {
    try {
      return ZoneNames.resolve(name, clock, givenZone);
    } catch (DateTimeException e) {
      throw unknownZone(text);
    }
  }

  /** Rounds to the millisecond, which is as fine as a spreadsheet counts. */
  private long parseDays(char[] text, int from, int to) {
    char[] number = new String(text, from, to - from).replace(',', '.').toCharArray();
    long billionths = EpochNumbers.parse(number, 0, number.length, EpochNumbers.unitOf("epoch-s"));
    if (billionths == NONE) {
      return NONE;
    }
    long daysBefore1970 = epochDays ? 0 : 25_569;
    long millis = Math.round(((double) billionths / BILLION - (double) daysBefore1970) * 86.4e6);
    long seconds = toEpoch(Math.floorDiv(millis, 1000));
    return toNanos(seconds, Math.floorMod(millis, 1000) * 1_000_000L, text, from, to);
  }

  /** Such as 20240131 or 20240131235959, which as epoch numbers are most unlikely. */
  private static boolean isCompactDate(char[] text, int offset, int length) {
    int century = length == 8 || length == 12 || length == 14 ? twoDigits(text, offset) : -1;
    for (int at = offset; century > 0 && at < offset + length; at += 2) {
      century = twoDigits(text, at) < 0 ? -1 : century;
    }
    return century == 19 || century == 20;
  }

  /** The usual forms of ISO 8601, without allocating. NONE leaves the text to the other ways. */
  private long parseIso(char[] text, int from, int to) {
    if (to - from < DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
      return NONE;
    }
    long seconds = midnight(text, from);
    if (seconds == NONE || to - from == DATE_LENGTH) {
      return seconds == NONE ? NONE : toNanos(toEpoch(seconds), 0, text, from, to);
    }
    if (to - from < SECONDS_END
        || (text[from + 10] != 'T' && text[from + 10] != ' ')
        || text[from + 13] != ':'
        || text[from + 16] != ':') {
      return NONE;
    }
    int hour = twoDigits(text, from + 11);
    int minute = twoDigits(text, from + 14);
    int second = twoDigits(text, from + 17);
    if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
      return NONE;
    }
    seconds += hour * 3600L + minute * 60L + second;
    int at = from + SECONDS_END;
    long fraction = 0;
    if (at < to && text[at] == '.') {
      int start = ++at;
      for (; at < to && at - start < 9 && text[at] >= '0' && text[at] <= '9'; at++) {
        fraction = fraction * 10 + (text[at] - '0');
      }
      fraction *= Powers.ofTen(9 - (at - start));
    }
    if (at == to) {
      seconds = toEpoch(seconds);
    } else if (at + 1 != to || text[at] != 'Z') {
      if (at + 6 != to || (text[at] != '+' && text[at] != '-') || text[at + 3] != ':') {
        return NONE;
      }
      int hours = twoDigits(text, at + 1);
      int minutes = twoDigits(text, at + 4);
      if ((hours | minutes) < 0 || hours > 17 || minutes > 59) {
        return NONE;
      }
      seconds -= (text[at] == '-' ? -1 : 1) * (hours * 3600L + minutes * 60L);
    }
    return toNanos(seconds, fraction, text, from, to);
  }

  /** The local seconds at the start of the date, or NONE. */
  private long midnight(char[] text, int from) {
    int century = twoDigits(text, from);
    int years = twoDigits(text, from + 2);
    int month = twoDigits(text, from + 5);
    int day = twoDigits(text, from + 8);
    if ((century | years | month | day) < 0) {
      return NONE;
    }
    int year = century * 100 + years;
    int date = (year * 100 + month) * 100 + day;
    if (date != lastDate) {
      if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
        return NONE;
      }
      lastMidnight = LocalDate.of(year, month, day).toEpochDay() * 86_400;
      lastDate = date;
    }
    return lastMidnight;
  }

  private static int twoDigits(char[] text, int at) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }

  private long toEpoch(long localSeconds) {
    if (localZone.isInDoubt(localSeconds)) {
      throw new TidetableException(localZone.doubt());
    }
    readLocal = true;
    return toEpoch(localSeconds, localZone.zone());
  }

  private long toEpoch(long localSeconds, ZoneId in) {
    if (in instanceof ZoneOffset fixed) {
      return localSeconds - fixed.getTotalSeconds();
    }
    LocalDateTime local = LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC);
    ZoneOffsetTransition change = in.getRules().getTransition(local);
    if (change == null) {
      return local.toEpochSecond(in.getRules().getOffset(local));
    }
    if (change.isGap()) {
      // Where clocks jump at midnight, a date still means the start of its day.
      if (localSeconds % 86_400 == 0) {
        return change.toEpochSecond();
      }
      throw new TidetableException(
          "the clocks of "
              + in
              + " skip the time "
              + local
              + "; if these times ignore summer time, give a fixed offset, as in --zone "
              + change.getOffsetBefore());
    }
    repeat = repeatedHour == RepeatedHour.INFER ? change : null;
    return local.toEpochSecond(
        repeatedHour == RepeatedHour.SECOND ? change.getOffsetAfter() : change.getOffsetBefore());
  }

  private static long toNanos(long seconds, long fraction, char[] text, int from, int to) {
    if (seconds < TimeColumn.MIN_NANOS / BILLION || seconds > TimeColumn.MAX_NANOS / BILLION) {
      throw pastLimit(new String(text, from, to - from));
    }
    return seconds * BILLION + fraction;
  }

  private TimeSpellings spellings() {
    if (spellings == null) {
      spellings =
          patternOrder != null
              ? new TimeSpellings(null, Set.of(patternOrder))
              : new TimeSpellings(clues, clues == null ? DayOrder.ANY : clues.open());
    }
    return spellings;
  }

  /** What to say of a local time on the night that clocks go back. */
  public static String occursTwice(String text, ZoneOffsetTransition change) {
    return "the time "
        + text
        + " occurs twice, as the clocks go back from "
        + change.getOffsetBefore()
        + " to "
        + change.getOffsetAfter();
  }

  static TidetableException notATime(String text, String why) {
    return new TidetableException(Grid.quoted(text) + " is not a time" + why);
  }

  static TidetableException unknownZone(String text) {
    return notATime(
        text,
        ": its zone is not known by that name; give the zone with --zone, and a --time-format"
            + " with the name in quotes, such as \"yyyy-MM-dd HH:mm 'NPT'\"");
  }

  static TidetableException pastLimit(String text) {
    return new TidetableException(
        "the time " + text + " is past the limit of the years 1678 to 2261");
  }
}

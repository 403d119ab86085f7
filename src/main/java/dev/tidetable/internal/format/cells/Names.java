package dev.tidetable.internal.format.cells;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Column names as people write them. */
public final class Names {
  private static final Set<String> CLOCK_WORDS =
      Set.of("time", "clock", "hour", "zeit", "uhrzeit", "heure", "hora", "ora", "tijd", "tid");
  private static final Set<String> TIME_WORDS =
      Set.of("timestamp", "datetime", "date", "time", "ts", "epoch", "unixtime", "datum", "zeit");
  private static final Set<String> QUALIFIERS = Set.of("local", "utc", "gmt", "of", "day", "the");

  private static final Set<String> START_WORDS =
      Set.of(
          "start",
          "starts",
          "from",
          "begin",
          "beginning",
          "von",
          "beginn",
          "debut",
          "début",
          "inicio",
          "van");
  private static final Set<String> SPAN_WORDS = Set.of("interval", "period", "slot", "de", "at");

  private static final Pattern OF_THE_EVENT =
      Pattern.compile("(?i)(^|[._ ])(dt|when|start|created|recorded|measured|observed)($|[._ ])");

  private Names() {}

  /**
   * The positions of the names that {@code wanted} stands for: those that equal it, or else those
   * that differ only in letter case, spaces and underscores.
   */
  public static List<Integer> find(List<String> names, String wanted) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).equals(wanted)) {
        found.add(i);
      }
    }
    if (found.isEmpty()) {
      String plain = plain(wanted);
      for (int i = 0; i < names.size(); i++) {
        if (plain(names.get(i)).equals(plain)) {
          found.add(i);
        }
      }
    }
    return found;
  }

  /** Whether the name is one that a column of times would have. */
  public static boolean suggestsTime(String name) {
    List<String> words = words(name);
    return words.equals(List.of("t"))
        || (words.size() > 1 && words.get(words.size() - 1).equals("at"))
        || words.stream().anyMatch(TIME_WORDS::contains);
  }

  /** Whether an event's field of this name may say when the event happened. */
  public static boolean suggestsEventTime(String name) {
    return suggestsTime(name) || OF_THE_EVENT.matcher(name).find();
  }

  /** Whether a column of clock readings with this name goes with the dates in {@code dateName}. */
  static boolean isClockOf(String name, String dateName) {
    List<String> own = mainWords(name);
    List<String> dates = words(dateName);
    return own.stream().anyMatch(CLOCK_WORDS::contains)
        && own.stream()
            .allMatch(w -> CLOCK_WORDS.contains(w) || QUALIFIERS.contains(w) || dates.contains(w));
  }

  /** Whether the name says that these are the times, and not the times of something. */
  static boolean isPlainTime(String name) {
    List<String> own = mainWords(name);
    own.removeAll(QUALIFIERS);
    return String.join("", own).matches("(date)?time(stamp)?|ts|t|zeit(stempel)?");
  }

  /** Such as "Start", "From" or "Interval start time". */
  static boolean isStart(String name) {
    List<String> own = mainWords(name);
    own.removeIf(w -> CLOCK_WORDS.contains(w) || QUALIFIERS.contains(w) || SPAN_WORDS.contains(w));
    return own.size() == 1 && START_WORDS.contains(own.get(0));
  }

  static boolean isEnd(String name) {
    return hasWord(name, "end|stop|to|until|bis|ende|fin");
  }

  /** Whether numbers under this name could be times of day. */
  static boolean isHour(String name) {
    return isStart(name)
        || isClockOf(name, "end ending")
        || String.join("", mainWords(name)).matches("hr|hh|he|hhmm(ss)?|hrmn|stunde");
  }

  /** Such as "Settlement period", which numbers the half hours of a day. */
  static boolean isPeriod(String name) {
    return String.join("", mainWords(name))
        .matches(
            "((settlement|trading|dispatch|time|zeit)?(periode?|intervall?|slot)|(half|quarter)hour"
                + "|(viertel|halbe?)stunde|timeblock|kwartier|qh|ptu)(id|number|no|nr|index)?");
  }

  static boolean isMinute(String name) {
    return String.join("", mainWords(name)).matches("minutes?|min|mn");
  }

  /** Whether one of a name's words matches, such as the unit in "Time (ms)". */
  static boolean hasWord(String name, String regex) {
    return words(name).stream().anyMatch(word -> word.matches(regex));
  }

  /** Such as "tz", "Time zone" or "utc_offset". */
  public static boolean isZone(String name) {
    return String.join("", mainWords(name))
        .matches("tz(cd|name|id)?|timezone(name|id|offset)?|(utc|gmt|tz)offset|zeitzone");
  }

  /** The words before any unit or zone in brackets or after a comma. */
  private static List<String> mainWords(String name) {
    return words(name.replaceFirst("[(\\[,].*", ""));
  }

  private static String plain(String name) {
    boolean ascii = true;
    for (int i = 0; i < name.length(); i++) {
      ascii &= name.charAt(i) < 0x80;
    }
    String composed = ascii ? name : Normalizer.normalize(name, Normalizer.Form.NFC);
    return composed.toLowerCase(Locale.ROOT).replace(" ", "").replace("_", "");
  }

  /** The runs of letters, in lower case; a capital after a small letter starts a new one. */
  private static List<String> words(String name) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= name.length(); at++) {
      boolean letter = at < name.length() && Character.isLetter(name.charAt(at));
      boolean hump =
          letter
              && at > 0
              && Character.isUpperCase(name.charAt(at))
              && Character.isLowerCase(name.charAt(at - 1));
      if (!letter || hump) {
        if (at > start) {
          words.add(name.substring(start, at).toLowerCase(Locale.ROOT));
        }
        start = letter ? at : at + 1;
      }
    }
    return words;
  }
}

package dev.tidetable.internal.format.time;

import dev.tidetable.internal.format.time.ZoneNames.Meaning;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The zone of the times that name none.
 *
 * @param rival another that may be meant. A time on which the two differ cannot be read
 * @param doubt what to say of such a time
 */
public record LocalZone(ZoneId zone, @Nullable ZoneId rival, String doubt) {
  public static final LocalZone UTC = of(ZoneOffset.UTC);

  private static final Pattern OFFSET =
      Pattern.compile(
          "(?i)(?:(?<![a-z/])(?:utc|gmt)[ _]?|(?:^|[(\\[ ])(?=.\\d\\d:?\\d\\d(?:[)\\]]|$)))"
              + "([-+\u2212]) ?(\\d\\d?)(?::?(\\d\\d)|(\\.5))?(?![\\d.])");
  private static final Pattern REGION = Pattern.compile("[A-Z][a-z]+(?:/[A-Z][\\w+-]+)+");

  // In small letters, "est" and "cat" are other words, unless they stand in brackets.
  private static final Pattern NAME =
      Pattern.compile(
          "(?<![A-Z])[A-Z]{3,4}(?![A-Za-z])|(?<=[(\\[])[a-z]{3,4}(?=[)\\]])"
              + "|(?<![a-z])(?:utc|gmt|cet|cest|pst|pdt|edt|jst)(?![a-z])");

  private static final Pattern GENERIC =
      Pattern.compile("\\b(?:[ECMP]T|Eastern|Central|Mountain|Pacific)\\b(?! Eur)");

  /** After an offset, as in "(UTC+01:00) Amsterdam" or "UTC+1/+2". */
  private static final Pattern SUMMER_TIME =
      Pattern.compile("^\\) \\p{Lu}\\p{Ll}|/ ?(UTC|GMT)?[-+]\\d|(?i:\\bdst\\b|daylight|summer)");

  private static final Pattern OTHER_NAME =
      Pattern.compile("[(\\[][A-Z]{2,3}T[)\\]]|(Standard|Daylight|Summer|European) Time");

  /** As a rival, a zone that is not known. No place has this offset, so every time is in doubt. */
  private static final ZoneId UNKNOWN = ZoneOffset.MAX;

  private static LocalZone of(ZoneId zone) {
    return new LocalZone(zone.normalized(), null, "");
  }

  /** The zone of the options if one was given, else the one that a column's heading names. */
  public static LocalZone of(ReadOptions options, @Nullable String heading) {
    LocalZone named = heading == null || isGiven(options) ? null : namedIn(heading);
    return named == null ? of(options.zone()) : named;
  }

  /** The default is the offset, so the region "UTC" is a choice like any other. */
  public static boolean isGiven(ReadOptions options) {
    return !options.zone().equals(ZoneOffset.UTC);
  }

  /** For local times of a zone that has to be given. {@code why} says how that shows. */
  public static LocalZone unknown(String why) {
    return new LocalZone(
        ZoneOffset.UTC, UNKNOWN, why + "; give " + option(UNKNOWN) + ", or --zone UTC");
  }

  /** For a file that mentions a zone elsewhere, which its times may or may not be in. */
  public static LocalZone mentioned(String text, String where) {
    LocalZone named = namedIn(text.matches("[-+]\\d\\d?") ? "UTC" + text : "(" + text + ")");
    if (named == null || named.equals(UTC)) {
      return UTC;
    }
    ZoneId likely = named.rival == null ? named.zone : named.rival;
    return new LocalZone(
        ZoneOffset.UTC,
        likely,
        where
            + " names the zone "
            + Grid.quoted(text)
            + "; if the times are local, give "
            + option(likely)
            + (likely instanceof ZoneOffset ? "" : " (or the offset, if they ignore summer time)")
            + ", and otherwise --zone UTC");
  }

  /** Such as "Date Time, GMT-07:00", "Time (CET/CEST)" or "time [Europe/Berlin]". */
  public static @Nullable LocalZone namedIn(String heading) {
    Matcher region = REGION.matcher(heading);
    while (region.find()) {
      if (ZoneId.getAvailableZoneIds().contains(region.group())) {
        return of(ZoneId.of(region.group()));
      }
    }
    Matcher offset = OFFSET.matcher(heading);
    if (offset.find()) {
      LocalZone fixed = atOffset(offset);
      return fixed != null && SUMMER_TIME.matcher(heading.substring(offset.end())).find()
          ? unsure(heading, fixed.zone, UNKNOWN)
          : fixed;
    }
    List<String> names =
        NAME.matcher(heading)
            .results()
            .map(MatchResult::group)
            .filter(name -> !ZoneNames.meanings(name).isEmpty())
            .toList();
    return names.isEmpty() ? vaguelyNamedIn(heading) : abbreviated(heading, names);
  }

  private static @Nullable LocalZone vaguelyNamedIn(String heading) {
    Matcher generic = GENERIC.matcher(heading);
    if (generic.find()) {
      Meaning american = ZoneNames.meanings(generic.group().charAt(0) + "ST").getFirst();
      return unsure(heading, ZoneOffset.UTC, american.zone());
    }
    return OTHER_NAME.matcher(heading).find() ? unsure(heading, ZoneOffset.UTC, UNKNOWN) : null;
  }

  /** For words that also stand for other things, as in PT or EST_ARRIVAL. */
  private static LocalZone unsure(String heading, ZoneId plain, ZoneId region) {
    return new LocalZone(
        plain,
        region,
        Grid.quoted(heading)
            + " may name a region's clock; give "
            + option(region)
            + ", or --zone "
            + (plain.equals(ZoneOffset.UTC) ? "UTC" : plain));
  }

  private static String option(ZoneId zone) {
    return zone.equals(UNKNOWN) ? "--zone the region, such as Europe/Berlin" : "--zone " + zone;
  }

  private static @Nullable LocalZone atOffset(MatchResult found) {
    int sign = found.group(1).equals("+") ? 1 : -1;
    String minutes = found.group(4) != null ? "30" : found.group(3);
    try {
      return of(
          ZoneOffset.ofHoursMinutes(
              sign * Integer.parseInt(found.group(2)),
              minutes == null ? 0 : sign * Integer.parseInt(minutes)));
    } catch (DateTimeException noOffset) {
      return null;
    }
  }

  private static LocalZone abbreviated(String heading, List<String> names) {
    String name = names.get(0).toUpperCase(Locale.ROOT);
    List<Meaning> meanings = ZoneNames.meanings(name);
    Meaning meaning = meanings.get(0);
    String where = "in " + Grid.quoted(heading) + ", ";
    if (meanings.size() > 1) {
      return new LocalZone(
          meanings.get(1).offset(), meaning.zone(), where + ZoneNames.several(name));
    }
    if (meaning.zone().normalized().equals(ZoneOffset.UTC) && names.size() == 1) {
      return UTC;
    }
    Meaning last = ZoneNames.meanings(names.get(names.size() - 1)).get(0);
    if (!last.offset().equals(meaning.offset())) {
      // CET/CEST is the clock on the wall, and GMT/BST too.
      return of(last.zone());
    }
    if (heading.matches(name + "[ _]\\w.*")) {
      return unsure(heading, ZoneOffset.UTC, meaning.zone());
    }
    // CET in a heading is as often that clock as it is winter time all year.
    return new LocalZone(
        meaning.offset(),
        meaning.zone(),
        where
            + name
            + " could be a fixed offset or follow summer time; give --zone "
            + meaning.zone()
            + " or --zone "
            + meaning.offset());
  }

  /** Whether the other is one of the zones that may be meant. */
  public boolean allows(LocalZone other) {
    return rival != null || zone.equals(other.zone);
  }

  /** Whether the two zones differ on a local time, in seconds since 1970. */
  boolean isInDoubt(long localSeconds) {
    if (rival == null) {
      return false;
    }
    LocalDateTime local = LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC);
    return !rival.getRules().getValidOffsets(local).equals(zone.getRules().getValidOffsets(local));
  }
}

package dev.tidetable.internal.format.time;

import dev.tidetable.table.TidetableException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What abbreviations such as CET and IST stand for. Java's own table picks one meaning of each
 * without a word, and takes CET in July for summer time.
 */
public final class ZoneNames {
  /** A name has several meanings, and {@code --zone} picks none of them. */
  public static final class Unsettled extends TidetableException {
    private static final long serialVersionUID = 1;

    Unsettled(String message) {
      super(message);
    }
  }

  /**
   * One meaning of a name.
   *
   * @param region a place that uses it
   * @param local whether only that place does, and not others on the same standard time
   */
  record Meaning(ZoneOffset offset, String region, boolean local) {
    ZoneId zone() {
      return ZoneId.of(region);
    }

    private boolean isUsedIn(ZoneId given, LocalDateTime time) {
      if (given instanceof ZoneOffset fixed) {
        return fixed.equals(offset);
      }
      return local
          ? given.getRules().equals(zone().getRules())
          : standardOffset(given, time).equals(standardOffset(zone(), time));
    }

    private ZoneOffset standardOffset(ZoneId of, LocalDateTime time) {
      return of.getRules().getStandardOffset(time.toInstant(offset));
    }
  }

  // A place, then its names. With "!", a meaning is that place's alone.
  private static final String TABLE =
      """
      UTC Z=+00 UT=+00 UTC=+00 GMT=+00
      Europe/London BST=+01
      Europe/Lisbon WET=+00 WEST=+01
      Europe/Berlin CET=+01 CEST=+02 MET=+01 MEST=+02 MEZ=+01 MESZ=+02
      Europe/Helsinki EET=+02 EEST=+03
      Europe/Moscow MSK=+03
      Africa/Lagos WAT=+01
      Africa/Maputo CAT=+02
      Africa/Johannesburg SAST=+02
      Africa/Nairobi EAT=+03
      Asia/Karachi PKT=+05
      Asia/Kolkata IST=+05:30
      Asia/Bangkok ICT=+07
      Asia/Jakarta WIB=+07
      Asia/Hong_Kong HKT=+08
      Asia/Singapore SGT=+08
      Asia/Tokyo JST=+09
      Asia/Seoul KST=+09
      Australia/Perth AWST=+08
      Australia/Adelaide ACST=+09:30 ACDT=+10:30
      Australia/Sydney AEST=+10 AEDT=+11
      Pacific/Auckland NZST=+12 NZDT=+13
      America/Sao_Paulo BRT=-03
      America/St_Johns NST=-03:30 NDT=-02:30
      America/Halifax AST=-04 ADT=-03
      America/New_York EST=-05 EDT=-04
      America/Chicago CST=-06 CDT=-05
      America/Denver MST=-07 MDT=-06
      America/Los_Angeles PST=-08 PDT=-07
      America/Anchorage AKST=-09 AKDT=-08
      Pacific/Honolulu HST=-10
      Asia/Shanghai CST=+08
      !America/Havana CST=-05 CDT=-04
      !Europe/Dublin IST=+01
      !Asia/Jerusalem IST=+02 IDT=+03
      !Asia/Riyadh AST=+03
      !Asia/Dhaka BST=+06
      !Asia/Manila PST=+08
      """;

  /** Its first meaning holds unless the zone says otherwise, as the other is seldom met. */
  private static final String MOSTLY_AMERICAN = "PST";

  private static final Map<String, List<Meaning>> MEANINGS = new HashMap<>();

  static {
    for (String line : TABLE.lines().toList()) {
      List<String> words = List.of(line.replace("!", "").split("[ =]", -1));
      for (int i = 1; i < words.size(); i += 2) {
        MEANINGS
            .computeIfAbsent(words.get(i), unused -> new ArrayList<>())
            .add(new Meaning(ZoneOffset.of(words.get(i + 1)), words.get(0), line.startsWith("!")));
      }
    }
  }

  private ZoneNames() {}

  /** What an abbreviation may mean if no zone is given. Nothing, if it is not known. */
  static List<Meaning> meanings(String name) {
    List<Meaning> all = all(name);
    return name.equalsIgnoreCase(MOSTLY_AMERICAN) ? all.subList(0, 1) : all;
  }

  /** The zone of a time that is followed by an abbreviation, an offset or a region. */
  static ZoneId resolve(String name, LocalDateTime time, ZoneId given) {
    List<Meaning> all = all(name);
    if (all.isEmpty()) {
      boolean offset = Character.isDigit(name.charAt(name.length() - 1)) && name.indexOf('/') < 0;
      return ZoneId.of(offset ? name.toUpperCase(Locale.ROOT) : name).normalized();
    }
    for (int i = 0; all.size() > 1 && i < all.size(); i++) {
      if (all.get(i).isUsedIn(given, time)) {
        return all.get(i).offset();
      }
    }
    if (meanings(name).size() > 1) {
      throw new Unsettled(several(name));
    }
    return all.get(0).offset();
  }

  /** What to say of a name with several meanings. */
  static String several(String name) {
    return name
        + " is the name of several zones; say which with "
        + all(name).stream()
            .map(meaning -> "--zone " + meaning.region())
            .collect(Collectors.joining(" or "));
  }

  private static List<Meaning> all(String name) {
    return MEANINGS.getOrDefault(name.toUpperCase(Locale.ROOT), List.of());
  }
}

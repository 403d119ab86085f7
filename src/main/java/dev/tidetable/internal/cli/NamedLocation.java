package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.file.FileConnector;
import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.File;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value of --in or --out: [NAME=]STREAM. A file's name may have an "=" too. */
record NamedLocation(@Nullable String name, String location) {
  private static final Pattern NAMED =
      Pattern.compile("(?s)([\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]*)=(.*)");

  /** Cut at the first "=", if what is before that could be a name. */
  static NamedLocation split(String text) {
    Matcher named = NAMED.matcher(text);
    return named.matches() ? new NamedLocation(named.group(1), named.group(2)) : whole(text);
  }

  /** The files that exist tell a name from the start of a path. */
  static NamedLocation ofInput(String text, boolean isOnlyOne) {
    NamedLocation named = split(text);
    if (named.name == null || !named.isPath()) {
      return named;
    }
    boolean hasRest = FileConnector.exists(named.location);
    if (!FileConnector.exists(text)) {
      if (!hasRest) {
        throw new TidetableException(
            "cannot read %s: no such file, nor is there %s for an input named %s"
                .formatted(text, named.location, named.name));
      }
      return named;
    }
    if (hasRest) {
      if (!isOnlyOne) {
        throw named.ambiguous("--in");
      }
      Stderr.say("reading the file " + text + "; " + named.waysOut());
    }
    return whole(text);
  }

  /** {@code written} are the outputs that the run's steps write to. */
  static NamedLocation ofOutput(String text, Set<String> written, boolean isOnlyOne) {
    NamedLocation named = split(text);
    if (named.name == null || !named.isPath()) {
      return named;
    }
    boolean isKnown =
        written.contains(named.name) || Set.of(Outputs.MAIN, Outputs.REJECTED).contains(named.name);
    File folder = new File(text).getParentFile();
    if (folder == null ? new File(text).exists() : folder.isDirectory()) {
      File other = new File(named.location).getParentFile();
      if (isKnown && (other == null || other.isDirectory())) {
        throw named.ambiguous("--out");
      }
      return whole(text);
    }
    if (isKnown || !isOnlyOne || !written.isEmpty() || folder != null) {
      return named;
    }
    Stderr.say(
        "the results go to the file "
            + text
            + ", as no step writes to an output named "
            + named.name);
    return whole(text);
  }

  private static NamedLocation whole(String text) {
    return new NamedLocation(null, text);
  }

  private boolean isPath() {
    return !location.isEmpty()
        && !location.equals(FileEndpoint.STANDARD)
        && !location.contains("://");
  }

  UsageException ambiguous(String flag) {
    return new UsageException(flag + " " + name + "=" + location + " reads two ways; " + waysOut());
  }

  private String waysOut() {
    return "write ./%1$s=%2$s for the file of that name, or %1$s=./%2$s to name a stream"
        .formatted(name, location);
  }
}

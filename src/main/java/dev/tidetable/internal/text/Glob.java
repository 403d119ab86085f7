package dev.tidetable.internal.text;

import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Optional;

/** A glob, cut into the folder before its first wildcard and the pattern for what is below that. */
public record Glob(Path folder, String pattern) {
  private static final String WILDCARDS = "*?[{";

  /** Empty if {@code location} has no wildcard. */
  public static Optional<Glob> of(String location) {
    for (int at = 0; at < location.length(); at++) {
      if (WILDCARDS.indexOf(location.charAt(at)) >= 0) {
        int cut = location.lastIndexOf('/', at) + 1;
        return Optional.of(new Glob(Path.of(location.substring(0, cut)), location.substring(cut)));
      }
    }
    return Optional.empty();
  }

  /** Tests paths that are relative to the folder. As in a shell, hidden files do not match. */
  public PathMatcher matcher() {
    boolean namesHidden = ("/" + pattern).contains("/.");
    // In a shell, two stars and a slash also stand for no folder at all. Java's need one.
    PathMatcher anyDepth =
        folder.getFileSystem().getPathMatcher("glob:" + pattern.replace("**/", "{**/,}"));
    return below -> (namesHidden || !("/" + below).contains("/.")) && anyDepth.matches(below);
  }
}

package dev.tidetable.internal.format.file;

import dev.tidetable.internal.format.IoErrors;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the inputs that a path, a glob or "-" stands for. */
final class Sources {
  private static final String WILDCARDS = "*?[{";

  private Sources() {}

  /** If {@code live}, a pipe is read as it comes, and otherwise to its end first. */
  static List<Source> find(String location, InputStream stdin, boolean live, Progress progress) {
    String name = location.equals("-") ? "standard input" : location;
    try {
      if (location.equals("-")) {
        return List.of(pipe(name, stdin, live, progress));
      }
      Path path = Path.of(location);
      if (Files.isDirectory(path)) {
        throw new TidetableException(
            name + " is a folder; name a file, or several as in '" + path.resolve("*.csv") + "'");
      }
      if (!Files.exists(path) && firstWildcard(location) >= 0) {
        return glob(location);
      }
      return List.of(
          Files.exists(path) && !Files.isRegularFile(path)
              ? namedPipe(name, live, progress)
              : Source.of(path));
    } catch (IOException e) {
      throw cannotRead(name, e);
    } catch (UncheckedIOException e) {
      throw cannotRead(name, Objects.requireNonNull(e.getCause()));
    } catch (InvalidPathException | PatternSyntaxException e) {
      throw new UsageException(Grid.quoted(location) + " is not a path or glob that can be used");
    }
  }

  static TidetableException cannotRead(String name, IOException e) {
    return new TidetableException("cannot read " + name + ": " + IoErrors.reason(e), e);
  }

  private static Source namedPipe(String name, boolean live, Progress progress) throws IOException {
    // Unlike a channel, this stream can tell whether a pipe has bytes waiting.
    if (live) {
      return new Source(name, -1, () -> new FileInputStream(name), () -> {});
    }
    try (InputStream in = new FileInputStream(name)) {
      return pipe(name, in, false, progress);
    }
  }

  private static Source pipe(String name, InputStream in, boolean live, Progress progress)
      throws IOException {
    return live ? Source.live(name, in) : Source.copyOf(name, in, size -> progress.at(size, -1));
  }

  /** The files that match, in the order of their names. As in a shell, hidden ones do not. */
  private static List<Source> glob(String glob) throws IOException {
    int cut = glob.lastIndexOf('/', firstWildcard(glob)) + 1;
    Path folder = Path.of(glob.substring(0, cut));
    String pattern = glob.substring(cut);
    PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + anyDepth(pattern));
    int depth = pattern.contains("**") ? Integer.MAX_VALUE : Path.of(pattern).getNameCount();
    List<Source> sources = new ArrayList<>();
    try (Stream<Path> all = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        Path below = folder.relativize(file);
        boolean hidden = ("/" + below).contains("/.") && !("/" + pattern).contains("/.");
        if (!hidden && matcher.matches(below)) {
          sources.add(Source.of(file));
        }
      }
    }
    if (sources.isEmpty()) {
      throw new TidetableException("no file matches " + glob);
    }
    return sources;
  }

  /** In a shell, two stars and a slash also stand for no folder at all. Java's need one. */
  private static String anyDepth(String pattern) {
    return pattern.replace("**/", "{**/,}");
  }

  private static int firstWildcard(String location) {
    for (int at = 0; at < location.length(); at++) {
      if (WILDCARDS.indexOf(location.charAt(at)) >= 0) {
        return at;
      }
    }
    return -1;
  }
}

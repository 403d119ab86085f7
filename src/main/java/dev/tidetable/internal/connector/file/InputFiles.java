package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.text.Glob;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.BufferedInputStream;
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
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the inputs that a path, a glob or "-" stands for. */
final class InputFiles {

  private InputFiles() {}

  /** If {@code live}, a pipe is read as it comes, and otherwise to its end first. */
  static List<InputFile> find(String location, InputStream stdin, boolean live, Progress progress) {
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
      Optional<Glob> glob = Files.exists(path) ? Optional.empty() : Glob.of(location);
      if (glob.isPresent()) {
        return matching(glob.get(), location);
      }
      return List.of(
          Files.exists(path) && !Files.isRegularFile(path)
              ? namedPipe(name, live, progress)
              : InputFile.of(path));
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

  private static InputFile namedPipe(String name, boolean live, Progress progress)
      throws IOException {
    // Unlike a channel, this stream can tell whether a pipe has bytes waiting.
    if (live) {
      return new InputFile(name, -1, null, () -> new FileInputStream(name), () -> {});
    }
    // Unbuffered, it may ask for the position before it reads many bytes, and a pipe has none.
    try (InputStream in = new BufferedInputStream(new FileInputStream(name))) {
      return pipe(name, in, false, progress);
    }
  }

  private static InputFile pipe(String name, InputStream in, boolean live, Progress progress)
      throws IOException {
    return live
        ? InputFile.live(name, in)
        : InputFile.copyOf(name, in, size -> progress.at(size, -1));
  }

  /** The files that match, in the order of their names. */
  private static List<InputFile> matching(Glob glob, String location) throws IOException {
    int depth =
        glob.pattern().contains("**") ? Integer.MAX_VALUE : Path.of(glob.pattern()).getNameCount();
    PathMatcher matcher = glob.matcher();
    List<InputFile> inputs = new ArrayList<>();
    try (Stream<Path> all = Files.walk(glob.folder(), depth, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        if (matcher.matches(glob.folder().relativize(file))) {
          inputs.add(InputFile.of(file));
        }
      }
    }
    if (inputs.isEmpty()) {
      throw new TidetableException("no file matches " + location);
    }
    return inputs;
  }
}

package dev.tidetable.internal.cli;

import dev.tidetable.internal.loader.FunctionHelp;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells the likely slip behind an error from the words that were typed. */
final class Hints {
  static final String QUOTE_THE_GLOB =
      "for several files, give one glob in quotes, such as '*.csv'";

  private Hints() {}

  /** Whether two words in a row are files of one kind, as after a shell has expanded a glob. */
  static boolean hasExpandedGlob(List<String> words) {
    return IntStream.range(1, words.size())
        .anyMatch(i ->
            new File(words.get(i - 1)).isFile()
                && new File(words.get(i)).isFile()
                && extension(words.get(i - 1)).equals(extension(words.get(i))));
  }

  /** Whether a built-in among the words has this parameter. */
  static boolean isBuiltinParameter(String name, List<String> words) {
    return FunctionHelp.ofBuiltins().stream()
        .filter(help -> words.contains(help.name()))
        .flatMap(help -> help.parameters().stream())
        .anyMatch(parameter -> parameter.name().equals(name));
  }

  /** The failure, with a hint if its unknown column is compared with, as in site==oslo. */
  static TidetableException forUnquotedText(TidetableException failure, List<String> words) {
    return Spelling.unknownIn("column", failure)
        .filter(name -> isComparedWith(name, words))
        .map(name ->
            new TidetableException(
                failure.getMessage() + "\nText needs quotes in an expression: \"" + name + "\"",
                failure))
        .orElse(failure);
  }

  private static boolean isComparedWith(String name, List<String> words) {
    Pattern comparison = Pattern.compile("=.*((?<![<>])=|<>)\\s*" + Pattern.quote(name) + "\\b");
    return words.stream().anyMatch(word -> comparison.matcher(word).find());
  }

  private static String extension(String file) {
    return new File(file).getName().replaceFirst("^[^.]*$|.*\\.", "");
  }
}

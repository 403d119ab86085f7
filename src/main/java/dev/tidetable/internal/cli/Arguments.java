package dev.tidetable.internal.cli;

import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command's words, with those of each {@code @FILE} in its place. */
final class Arguments {
  static final String VERBOSE = "--verbose";

  private final List<String> words = new ArrayList<>();
  private final Set<String> secrets = new HashSet<>();

  Arguments(List<String> given) {
    words.addAll(given);
    if (words.indexOf("help") == 0) {
      words.remove(0);
      words.add("--help");
    }
  }

  List<String> words() {
    return words;
  }

  /** The first word that could be a command's name. */
  @Nullable String command() {
    return words.stream().filter(word -> !word.equals(VERBOSE)).findFirst().orElse(null);
  }

  boolean isVerbose() {
    return words.contains(VERBOSE);
  }

  /** Reads the files that are named where {@code run} expects an option or a function's word. */
  void expand(CommandSpec run) {
    int fromFileUntil = 0;
    for (int i = 0; i < words.size() && !words.get(i).equals("--"); i++) {
      String word = words.get(i);
      OptionSpec option = run.optionsMap().get(word);
      if (option != null) {
        i += option.arity().min();
      } else if (word.startsWith("@") && word.length() > 1 && !word.endsWith(".java")) {
        if (i < fromFileUntil) {
          throw new UsageException(
              "a file of arguments cannot name another; give both on the command line");
        }
        List<String> read = ArgumentFile.read(word.substring(1));
        noteSecrets(read);
        words.remove(i);
        words.addAll(i, read);
        fromFileUntil = i + read.size();
        i--;
      }
    }
  }

  /** A message, less anything from a file that may be a secret. */
  String withoutSecrets(String message) {
    String shown = message;
    for (String secret :
        secrets.stream().sorted(Comparator.comparingInt(each -> -each.length())).toList()) {
      shown =
          shown.replaceAll("(?<![\\p{Alnum}-])" + Pattern.quote(secret) + "(?!\\p{Alnum})", "***");
    }
    return shown;
  }

  /** Where quotes were forgotten, a secret goes on in the words up to the next option. */
  private void noteSecrets(List<String> read) {
    Pattern start =
        Pattern.compile(
            "(?is)(?:(?:^|-X)[\\w.]*(?:password|secret|token|jaas\\.config|user\\.info|keystore\\.key)[\\w.]*(?:[=:]|$)(.*))|://[^/:@]*:(.*)@");
    boolean within = false;
    for (String word : read) {
      Matcher found = start.matcher(word);
      within &= !word.matches("--[a-z].*|-[Xo].*");
      if (within) {
        secrets.add(word);
        secrets.addAll(List.of(word.split("=")));
      }
      // A column may be called token, but only a property's name has a dot or goes with a value.
      if (found.find() && (word.contains("=") || word.contains("."))) {
        secrets.add(found.group(found.group(1) == null ? 2 : 1));
        within = found.group(1) != null;
      }
    }
    secrets.remove("");
  }
}

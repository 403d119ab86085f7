package dev.tidetable.internal.cli;

import dev.tidetable.internal.engine.HeapGuard;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Set;
import picocli.CommandLine;

/** The one place where a failure becomes a message and an exit status. */
final class Errors {
  private static final int FAILED = 1;
  private static final int WRONG_ARGUMENTS = 2;
  private static final int TOO_MANY_REJECTED = 3;

  private Errors() {}

  static int statusOf(Runnable command, Arguments arguments) {
    try {
      command.run();
      return 0;
    } catch (TooManyRejected e) {
      Stderr.say(String.valueOf(e.getMessage()));
      return TOO_MANY_REJECTED;
    } catch (RuntimeException | Error e) {
      if (isClosedPipe(e)) {
        return 0;
      }
      Stderr.say(arguments.withoutSecrets(describe(e)));
      if (arguments.isVerbose()) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        System.err.print(arguments.withoutSecrets(trace.toString()));
      }
      return e instanceof UsageException || e instanceof CommandLine.ParameterException
          ? WRONG_ARGUMENTS
          : FAILED;
    }
  }

  private static String describe(Throwable failure) {
    if (failure instanceof CommandLine.ParameterException wrong) {
      return describe(wrong)
          + "; see "
          + wrong.getCommandLine().getCommandSpec().qualifiedName()
          + " --help";
    }
    if (failure instanceof OutOfMemoryError) {
      failure = HeapGuard.refusal("this is");
    }
    if (failure instanceof UncheckedIOException io && io.getCause() != null) {
      return "cannot write: " + IoErrors.reason(io.getCause());
    }
    return failure instanceof TidetableException
        ? String.valueOf(failure.getMessage())
        : "unexpected failure: " + failure + "; --verbose shows where";
  }

  private static String describe(CommandLine.ParameterException wrong) {
    if (wrong instanceof CommandLine.UnmatchedArgumentException unmatched) {
      return describeUnmatched(unmatched);
    }
    if (wrong.getArgSpec() instanceof CommandLine.Model.OptionSpec option
        && wrong.getCause() instanceof CommandLine.TypeConversionException cause) {
      return option.longestName() + " " + cause.getMessage();
    }
    String message = String.valueOf(wrong.getMessage());
    return Character.toLowerCase(message.charAt(0)) + message.substring(1);
  }

  private static String describeUnmatched(CommandLine.UnmatchedArgumentException wrong) {
    // Only up to any "=", since a value may be a secret.
    String word = wrong.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
    CommandLine command = wrong.getCommandLine();
    if (!word.startsWith("-")) {
      boolean glob = Hints.hasExpandedGlob(command.getParseResult().originalArgs());
      return "\""
          + word
          + "\" is one argument too many"
          + (glob ? "; " + Hints.QUOTE_THE_GLOB : "");
    }
    String name = word.replaceFirst("^-+", "");
    if (command.getCommand() instanceof RunCommand
        && Hints.isBuiltinParameter(name, command.getParseResult().originalArgs())) {
      return "no option " + word + "; a function's parameter is written " + name + "=VALUE";
    }
    Set<String> options = command.getCommandSpec().optionsMap().keySet();
    return "no option "
        + word
        + Spelling.nearest(word, options).map(near -> " (did you mean " + near + "?)").orElse("");
  }

  /** A reader such as {@code head} has all that it wants. */
  private static boolean isClosedPipe(Throwable failure) {
    return failure instanceof UncheckedIOException
        && String.valueOf(failure.getMessage()).contains("Broken pipe");
  }
}

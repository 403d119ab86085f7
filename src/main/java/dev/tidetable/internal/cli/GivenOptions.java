package dev.tidetable.internal.cli;

import dev.tidetable.table.UsageException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** Refuses options that would do nothing where they were given. */
final class GivenOptions {
  private GivenOptions() {}

  static boolean has(CommandSpec command, String option) {
    return command.commandLine().getParseResult().hasMatchedOption(option);
  }

  /** {@code purpose} completes "--option is for". */
  static void refuse(CommandSpec command, String purpose, String... options) {
    for (String option : options) {
      if (has(command, option)) {
        throw new UsageException(option + " is for " + purpose);
      }
    }
  }

  /** The option's values as they were typed; none if the command lacks it. */
  static List<String> values(CommandSpec command, String option) {
    return has(command, option) ? command.findOption(option).stringValues() : List.of();
  }
}

package dev.tidetable.internal.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code tidetable completion}. */
@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in bash and zsh.",
    footer = {"", "Example:", "  source <(tidetable completion)"})
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("tidetable", Main.commandLine(null, false)));
  }
}

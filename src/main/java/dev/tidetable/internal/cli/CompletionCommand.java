package dev.tidetable.internal.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tidetable completion}. */
@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in bash and zsh.",
    footer = {"", "Example:", "  source <(tidetable completion)"})
final class CompletionCommand implements Runnable {
  /** One script serves them all. */
  enum Shell {
    BASH,
    ZSH
  }

  @Parameters(
      paramLabel = "bash|zsh",
      arity = "0..1",
      description = "The script is the same for both.")
  Shell shell = Shell.BASH;

  @Override
  public void run() {
    String script = AutoComplete.bash("tidetable", Main.commandLine(null, false));
    // Picocli offers file names only for a Path, but most streams and functions are files too.
    System.out.print(script.replace("compopt +o default", "compopt -o default"));
  }
}

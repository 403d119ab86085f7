package dev.tidetable.internal.cli;

import dev.tidetable.internal.loader.FunctionHelp;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.internal.text.Grid;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable functions}. */
@Command(
    name = "functions",
    description = "Lists the built-in functions, or explains one.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {"", "Examples:", "  tidetable functions movmean", "  tidetable functions Alarm.java"})
final class FunctionsCommand implements Runnable {
  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      completionCandidates = BuiltinNames.class,
      description = "A built-in's name, a .java file or a class.")
  @Nullable String name;

  @Option(names = "--classpath", paramLabel = "PATHS", order = 1, description = "As for run.")
  List<String> classpath = new ArrayList<>();

  @Override
  public void run() {
    if (name == null) {
      FunctionHelp.ofBuiltins().forEach(help -> System.out.println(briefly(help)));
      System.out.println(
          "Parameters in brackets can be left out. For more: tidetable functions NAME");
      return;
    }
    try (FunctionLoader loader = new FunctionLoader(RunCommand.entries(classpath))) {
      System.out.print(inFull(FunctionHelp.of(name, loader)));
    }
  }

  private static String briefly(FunctionHelp help) {
    return synopsis(help) + line("  ", help.summary()) + line("  tidetable run ", help.example());
  }

  private static String inFull(FunctionHelp help) {
    List<String[]> rows = new ArrayList<>();
    for (FunctionHelp.Entry entry : help.parameters()) {
      rows.add(new String[] {"", entry.name(), entry.need(), entry.meaning()});
    }
    return synopsis(help)
        + line("  ", help.summary())
        + (rows.isEmpty() ? "" : "\nParameters:\n" + Grid.format(rows, new boolean[4], new int[4]))
        + line("\nResult:\n  ", help.result().replace("`", ""))
        + line("\nExample:\n  tidetable run ", help.example());
  }

  private static String synopsis(FunctionHelp help) {
    StringBuilder text = new StringBuilder(help.name());
    for (FunctionHelp.Entry entry : help.parameters()) {
      text.append(entry.isRequired() ? " " + entry.name() + "=" : " [" + entry.name() + "=]");
    }
    return line("", text.toString());
  }

  private static String line(String lead, String text) {
    return text.isEmpty() ? "" : lead + Grid.printable(text) + "\n";
  }
}

package dev.tidetable.internal.cli;

import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.internal.loader.JobJar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable package}. */
@Command(
    name = "package",
    description = "Makes a jar for flink run, with your functions inside.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "",
      "Example:",
      "  tidetable package Alarm.java -o alarm.jar",
      "  flink run alarm.jar run Alarm column=temp --in kafka://HOST:PORT/readings \\",
      "      --out kafka://HOST:PORT/alarms --state file:///shared/alarms"
    })
final class PackageCommand implements Runnable {
  @Parameters(
      paramLabel = "FILE.java",
      arity = "1..*",
      description = "The functions: source files, or classes on --classpath.")
  List<String> functions = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "JAR",
      required = true,
      order = 1,
      description = "The jar to write.")
  Path output;

  @Option(
      names = "--classpath",
      paramLabel = "PATHS",
      order = 2,
      description = "Jars and folders that the functions use. They go into the jar too.")
  List<String> classpath = new ArrayList<>();

  @Override
  public void run() {
    try (FunctionLoader loader = new FunctionLoader(RunCommand.entries(classpath))) {
      List<String> names = JobJar.installed().write(loader, functions, output);
      Stderr.say("wrote " + output + " with " + String.join(", ", names));
    }
  }
}

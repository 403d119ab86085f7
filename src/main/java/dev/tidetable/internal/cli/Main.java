package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.Connectors;
import dev.tidetable.internal.connector.kafka.OpenWrites;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line, and the main class for {@code flink run}. */
@Command(
    name = "tidetable",
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    description = "Runs a function over a stream of timestamped rows, one table at a time.",
    footer = {
      "",
      "Example:",
      "  tidetable run cumsum column=value --in readings.csv",
      "",
      "Each command has its own --help."
    })
public final class Main {
  private static final List<String> COMMANDS =
      List.of(
          "demo",
          "run",
          "functions",
          "read",
          "write",
          "preview",
          "schema",
          "plot",
          "topic",
          "state",
          "package",
          "broker",
          "completion");
  private static final String LOG_LEVEL = "org.slf4j.simpleLogger.defaultLogLevel";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = Arguments.VERBOSE,
      scope = ScopeType.INHERIT,
      description = "Shows stack traces, and Kafka's and Flink's logs.")
  boolean verbose;

  @Option(names = "--version", versionHelp = true, description = "Shows the version.")
  boolean version;

  private Main() {}

  public static void main(String[] args) {
    List<String> words = new ArrayList<>(List.of(args));

    boolean underFlink = isUnderFlinkRun();
    if (underFlink && (words.isEmpty() || !COMMANDS.contains(words.get(0)))) {
      words.add(0, "run");
    }
    if (!underFlink) {
      Stdout.install();
      Runtime.getRuntime().addShutdownHook(new Thread(OpenWrites::abortAll));
    }
    int status = run(words, underFlink, Main::setUpLogging);
    // Flink's client has work of its own to do after a main method that went well.
    if (status != 0 || !underFlink) {
      System.exit(status);
    }
  }

  /**
   * Does a command, and returns its exit status. {@code verbose} is told before the work starts.
   */
  static int run(List<String> given, boolean underFlink, Consumer<Boolean> verbose) {
    Arguments arguments = new Arguments(given);
    return Errors.statusOf(() -> execute(arguments, underFlink, verbose), arguments);
  }

  /**
   * With one command's options if that is named: looking at all of them takes longer than a small
   * run.
   */
  static CommandLine commandLine(@Nullable String named, boolean underFlink) {
    CommandLine line = new CommandLine(new Main());
    for (String name : named != null && COMMANDS.contains(named) ? List.of(named) : COMMANDS) {
      line.addSubcommand(name, command(name, underFlink));
    }
    addKindsOfStream(line);
    for (String name : List.of("run", "write")) {
      if (line.getSubcommands().containsKey(name)) {
        addKindsOfStream(line.getSubcommands().get(name));
      }
    }
    return Converters.register(line)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(30);
  }

  private static void addKindsOfStream(CommandLine command) {
    CommandLine.Model.UsageMessageSpec help = command.getCommandSpec().usageMessage();
    List<String> footer = new ArrayList<>(List.of("", "A STREAM is " + Connectors.forms() + "."));
    footer.addAll(List.of(help.footer()));
    help.footer(footer.toArray(new String[0]));
  }

  private static Runnable command(String name, boolean underFlink) {
    return switch (name) {
      case "demo" -> new DemoCommand();
      case "run" -> new RunCommand(underFlink);
      case "read" -> new ReadCommand();
      case "write" -> new WriteCommand();
      case "preview" -> new PreviewCommand();
      case "schema" -> new SchemaCommand();
      case "topic" -> new TopicCommand();
      case "state" -> new StateCommand();
      case "functions" -> new FunctionsCommand();
      case "plot" -> new PlotCommand();
      case "package" -> new PackageCommand();
      case "broker" -> new BrokerCommand();
      case "completion" -> new CompletionCommand();
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static void setUpLogging(boolean verbose) {
    if (System.getProperty(LOG_LEVEL) == null || verbose) {
      System.setProperty(LOG_LEVEL, verbose ? "info" : "off");
      System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
    }
  }

  private static void execute(Arguments arguments, boolean underFlink, Consumer<Boolean> verbose) {
    String first = arguments.command();
    if (first != null && first.startsWith("@")) {
      throw new UsageException(
          "a file of arguments comes after the command: tidetable run " + first);
    }
    if (first != null && !first.startsWith("-") && !COMMANDS.contains(first)) {
      throw new UsageException(Spelling.unknown("command", first, COMMANDS));
    }
    if (underFlink && !"run".equals(first)) {
      throw new UsageException(
          "\""
              + first
              + "\" makes no sense on a cluster; flink run takes the arguments of \"tidetable"
              + " run\"");
    }
    CommandLine line = commandLine(first, underFlink);
    CommandLine run = line.getSubcommands().get("run");
    if (run != null && "run".equals(first)) {
      arguments.expand(run.getCommandSpec());
    }
    verbose.accept(arguments.isVerbose());
    CommandLine.ParseResult parsed = line.parseArgs(arguments.words().toArray(new String[0]));
    if (CommandLine.printHelpIfRequested(parsed)) {
      return;
    }
    if (!parsed.hasSubcommand()) {
      line.usage(System.err);
      throw new UsageException("name a command");
    }
    ((Runnable) parsed.subcommand().commandSpec().userObject()).run();
  }

  private static boolean isUnderFlinkRun() {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(frame ->
            frame.getClassName().equals("org.apache.flink.client.program.PackagedProgram"));
  }

  /** From the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "tidetable "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }
}

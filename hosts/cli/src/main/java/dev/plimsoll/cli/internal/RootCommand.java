package dev.plimsoll.cli.internal;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.plimsoll.cli.internal.ask.AskReport;
import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.PluginCatalog;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the command that a line names, runs it, and maps its failures to exit statuses. */
public final class RootCommand {
  private static final int BAD_INPUT = 2;
  private static final int NO_SOURCE = 3;
  private static final int BUG = 70;
  private static final String OUT_OF_MEMORY =
      "out of memory; raise it with JAVA_OPTS=-Xmx1g, or ask for less with --top or -n";

  private final Terminal terminal;
  private final Consumer<Boolean> logging;
  private List<Path> pluginDirectories = List.of();
  private boolean verbose;

  private RootCommand(Terminal terminal, Consumer<Boolean> logging) {
    this.terminal = terminal;
    this.logging = logging;
  }

  /**
   * Runs a command line and returns its exit status.
   *
   * @param logging told whether to be verbose, before the command runs
   */
  public static int run(Terminal terminal, Consumer<Boolean> logging, String... args) {
    RootCommand root = new RootCommand(terminal, logging);
    try {
      int status = root.run(List.of(args));
      terminal.requireWritten();
      return status;
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      return root.fail(e);
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
  }

  /**
   * Reports a failure that ended a background thread, and returns the status to exit with if the
   * process cannot be trusted to go on. It is better restarted than left with a watch that is dead.
   */
  public static OptionalInt backgroundFailure(Terminal terminal, Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      terminal.warn(OUT_OF_MEMORY);
      return OptionalInt.of(BAD_INPUT);
    }
    terminal.warn("a background thread failed: " + failure);
    return failure instanceof Error ? OptionalInt.of(BUG) : OptionalInt.empty();
  }

  private int run(List<String> arguments) throws IOException, InterruptedException {
    verbose = arguments.stream().anyMatch(Flags.VERBOSE.names()::contains);
    logging.accept(verbose);
    pluginDirectories = CommandWords.pluginDirectories(arguments);
    Plimsoll.Builder plugins = Plimsoll.builder().discoverPlugins();
    pluginDirectories.forEach(plugins::pluginDirectory);
    try (PluginCatalog catalog = plugins.loadPlugins()) {
      List<Command> commands = commands(catalog.plugins());
      String first = arguments.isEmpty() ? "" : arguments.get(0);
      if (first.equals(Completion.REQUEST)) {
        Completion.answer(arguments.subList(1, arguments.size()), commands, terminal, catalog);
        return 0;
      }
      CommandWords line = CommandWords.split(arguments, commands);
      if (line.words().isEmpty() && line.rest().contains("help")) {
        line =
            CommandWords.split(
                arguments.stream().map(word -> word.equals("help") ? "--help" : word).toList(),
                commands);
      }
      return run(line, commands, catalog);
    }
  }

  private int run(CommandWords line, List<Command> commands, PluginCatalog catalog)
      throws IOException, InterruptedException {
    Syntax syntax = new Syntax(line, commands);
    Optional<Command> command = line.command(commands);
    if (line.rest().stream()
        .takeWhile(word -> !word.equals("--"))
        .anyMatch(Flags.HELP.names()::contains)) {
      syntax.printHelp(terminal.out());
      return 0;
    }
    if (line.rest().stream().anyMatch(Flags.VERSION.names()::contains)) {
      terminal.out().println("plimsoll " + version());
      return 0;
    }
    if (command.isEmpty() && line.words().isEmpty() && line.rest().isEmpty()) {
      syntax.printHelp(terminal.err());
      return BAD_INPUT;
    }
    if (command.isEmpty()) {
      String typed =
          line.rest().stream()
              .findFirst()
              .filter(word -> !word.startsWith("-"))
              .map(word -> '"' + word + "\" is not a command; ")
              .orElse("");
      throw syntax.misuse(
          typed
              + CommandWords.startingWith(line.words(), commands).stream()
                  .map(one -> "\n  plimsoll " + one.name())
                  .collect(joining("", "name one of these commands:", "")));
    }
    return command.get().run(new Invocation(terminal, catalog, syntax.parse(line.rest())));
  }

  static List<Command> commands(List<LoadedPlugin> plugins) {
    List<Command> commands = new ArrayList<>();
    List<Report> reports =
        plugins.stream()
            .sorted(comparing(plugin -> plugin.location().isPresent()))
            .flatMap(plugin -> plugin.reportsOfferedAmong(plugins).stream())
            .toList();
    reports.forEach(report -> commands.add(new ReportCommand(report)));
    Report version =
        Report.named("version", "Prints the version.")
            .example("-o json", "The version, for a script")
            .from(
                (arguments, context) ->
                    Result.of(
                            Table.of(List.of(version())).column("version", Unit.TEXT, text -> text))
                        .withFields(new Fields().put("version", version()))
                        .withView(view -> view.line("plimsoll " + version())));
    commands.addAll(
        List.of(
            new ServeCommand(false, reports),
            new ServeCommand(true, reports),
            new ReportCommand(PluginsReport.of(plugins)),
            new ReportCommand(AskReport.of(plugins)),
            new DemoCommand(),
            new Completion(),
            new ReportCommand(version)));
    return commands;
  }

  private static String version() {
    return requireNonNullElse(
        RootCommand.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  private int fail(Throwable failure) {
    int status = BUG;
    if (failure instanceof PlimsollException known) {
      String message = String.valueOf(known.getMessage());
      terminal.warn(
          message
              + culprit(failure)
                  .filter(
                      jar ->
                          known.code() == PlimsollException.Code.PLUGIN_FAILED
                              && !message.contains(jar))
                  .map(jar -> "; this is a bug in plugin " + jar)
                  .orElse(""));
      status =
          switch (known.code()) {
            case INVALID_ARGUMENT, INVALID_SETTINGS, INVALID_INPUT, INVALID_PLUGIN -> BAD_INPUT;
            case UNAVAILABLE, DENIED -> NO_SOURCE;
            case PLUGIN_FAILED -> BUG;
          };
    } else if (failure instanceof OutOfMemoryError) {
      terminal.warn(OUT_OF_MEMORY);
      status = BAD_INPUT;
    } else {
      terminal.warn(
          "this is a bug in "
              + culprit(failure).map(jar -> "plugin " + jar).orElse("Plimsoll")
              + " (-v shows where): "
              + failure);
    }
    if (verbose) {
      terminal.warn(Throwables.getStackTraceAsString(failure).replace("\t", "    "));
    }
    return status;
  }

  /**
   * Returns the plugin whose code threw. An answer's methods run within whichever report reads it,
   * so core's guard may name another.
   */
  private Optional<String> culprit(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .flatMap(cause -> Stream.of(cause.getStackTrace()))
        .map(StackTraceElement::getClassLoaderName)
        .filter(
            loader ->
                loader != null && pluginDirectories.stream().anyMatch(Path.of(loader)::startsWith))
        .findFirst();
  }
}

package dev.plimsoll.cli.internal;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.plimsoll.cli.internal.ask.AskCommand;
import dev.plimsoll.cli.internal.node.NodesCommand;
import dev.plimsoll.cli.internal.serve.RunCommand;
import dev.plimsoll.cli.internal.serve.ServeCommand;
import dev.plimsoll.cli.internal.storage.StorageCommand;
import dev.plimsoll.cli.internal.vpa.VpaCommand;
import dev.plimsoll.cli.internal.workload.OwnersCommand;
import dev.plimsoll.cli.internal.workload.ReplicasCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.output.Format;
import dev.plimsoll.reports.internal.output.Printer;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.SourceStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The options that every command has, and the mapping of failures to exit statuses. */
@Command(
    name = "plimsoll",
    description = "A small, exact, live picture of a Kubernetes cluster. It never writes to one.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = RootCommand.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public final class RootCommand {
  private static final List<Class<?>> REPORTS =
      List.of(
          StorageCommand.class,
          NodesCommand.class,
          ReplicasCommand.class,
          OwnersCommand.class,
          VpaCommand.class);
  private static final List<Class<?>> OTHERS =
      List.of(
          ServeCommand.class,
          RunCommand.class,
          PluginsCommand.class,
          AskCommand.class,
          DemoCommand.class,
          CompletionCommand.class,
          CommandLine.HelpCommand.class);
  private static final int BAD_INPUT = 2;
  private static final int NO_SOURCE = 3;
  private static final int BUG = 70;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      order = 100,
      description = "table (the default), json, yaml or csv; html for storage.")
  private Format format = Format.TABLE;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      order = 101,
      description = "Settings, as YAML, JSON or .properties.")
  private @Nullable Path config;

  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Set<Path> pluginDirectories = new LinkedHashSet<>();

  @Option(
      names = "--request-timeout",
      paramLabel = "DURATION",
      scope = ScopeType.INHERIT,
      order = 104,
      description = "How long one call to a server may take (30s).")
  private @Nullable String requestTimeout;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      order = 105,
      description = "Show retries and stack traces.")
  private boolean verbose;

  private final Terminal terminal;
  private boolean printed;

  private RootCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** A setter, so that those before and after the command's name add up. */
  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      scope = ScopeType.INHERIT,
      order = 102,
      description = "A setting; `plimsoll plugins` lists them.")
  void set(Map<String, String> given) {
    settings.putAll(given);
  }

  @Option(
      names = "--plugin-dir",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      order = 103,
      description = "More plugins: each jar, or folder of jars, in DIR. Repeatable.")
  void addPluginDirectories(List<Path> given) {
    pluginDirectories.addAll(given);
  }

  /**
   * Runs a command line and returns its exit status.
   *
   * @param logging told whether to be verbose, before the command runs
   */
  public static int run(Terminal terminal, Consumer<Boolean> logging, String... args) {
    RootCommand root = new RootCommand(terminal);
    CommandLine line = new CommandLine(root);
    commandsFor(args).forEach(line::addSubcommand);
    line.setOut(terminal.out())
        .setErr(terminal.err())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true);
    try {
      CommandLine.ParseResult parsed = line.parseArgs(args);
      if (!parsed.hasSubcommand()
          && !parsed.isUsageHelpRequested()
          && !parsed.isVersionHelpRequested()) {
        line.usage(terminal.err());
        return BAD_INPUT;
      }
      logging.accept(root.verbose);
      int status = new CommandLine.RunLast().execute(parsed);
      // A watch has no other way to end than that its reader has gone.
      if (terminal.out().checkError() && root.printed) {
        terminal.warn("could not write all of the output");
        return BAD_INPUT;
      }
      return status;
    } catch (ParameterException e) {
      terminal.warn(String.valueOf(e.getMessage()));
      CommandLine.UnmatchedArgumentException.printSuggestions(e, terminal.err());
      terminal
          .err()
          .println("See " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
      return BAD_INPUT;
    } catch (CommandLine.ExecutionException e) {
      return root.fail(requireNonNullElse(e.getCause(), e));
    } catch (RuntimeException | Error e) {
      return root.fail(e);
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
  }

  /** Reading every command's options takes a tenth of a second, which a report need not spend. */
  private static List<Class<?>> commandsFor(String... args) {
    for (Class<?> report : REPORTS) {
      if (args.length > 0 && report.getAnnotation(Command.class).name().equals(args[0])) {
        return List.of(report);
      }
    }
    return Stream.concat(REPORTS.stream(), OTHERS.stream()).toList();
  }

  private int fail(Throwable failure) {
    int status = BUG;
    if (failure instanceof PlimsollException known) {
      terminal.warn(known.getMessage());
      status =
          switch (known.code()) {
            case INVALID_ARGUMENT, INVALID_SETTINGS, INVALID_INPUT, INVALID_PLUGIN -> BAD_INPUT;
            case UNAVAILABLE, DENIED -> NO_SOURCE;
            case PLUGIN_FAILED -> BUG;
          };
    } else if (failure instanceof OutOfMemoryError) {
      terminal.warn(
          "out of memory; raise it with JAVA_OPTS=-Xmx1g, or ask for less with --top or -n");
      status = BAD_INPUT;
    } else {
      terminal.warn("this is a bug in " + culprit(failure) + " (-v shows where): " + failure);
    }
    if (verbose) {
      terminal.warn(Throwables.getStackTraceAsString(failure).replace("\t", "    "));
    }
    return status;
  }

  /** A plugin's answer may be an object of its own, whose methods core does not call for us. */
  private String culprit(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .flatMap(cause -> Stream.of(cause.getStackTrace()))
        .map(StackTraceElement::getClassLoaderName)
        .filter(
            loader ->
                loader != null && pluginDirectories.stream().anyMatch(Path.of(loader)::startsWith))
        .findFirst()
        .map(path -> "plugin " + path)
        .orElse("Plimsoll");
  }

  public Terminal terminal() {
    return terminal;
  }

  public Format format() {
    return format;
  }

  /** Prints a result in the chosen format, and warns if it is not whole. */
  public void print(Result result) {
    terminal.progress("");
    new Printer(terminal.out(), format).print(result);
    printed = true;
    result.sources().stream()
        .filter(source -> source.state() != SourceStatus.State.SYNCED)
        .forEach(
            source ->
                terminal.warn(
                    "the answer may be incomplete: " + source.name() + ": " + source.message()));
  }

  /** Returns a builder with every plugin, and no settings. */
  Plimsoll.Builder plugins() {
    Plimsoll.Builder builder = Plimsoll.builder().discoverPlugins();
    pluginDirectories.forEach(builder::pluginDirectory);
    return builder;
  }

  /** Returns a builder with the file, the environment and {@code --set}; flags go on top. */
  public Plimsoll.Builder builder() {
    Plimsoll.Builder builder = plugins().environment(terminal.environment());
    Optional.ofNullable(terminal.environment().get("HOME"))
        .map(home -> Path.of(home, ".kube", "config"))
        .filter(Files::exists)
        .ifPresent(usual -> builder.defaults(Map.of("kubernetes.kubeconfig", usual.toString())));
    if (config != null) {
      builder.defaults(ConfigFile.read(config));
    }
    settings.forEach(builder::set);
    if (requestTimeout != null) {
      // As in kubectl, a bare number is seconds and 0 is no limit worth the name.
      builder.set(
          Settings.REQUEST_TIMEOUT.name(),
          requestTimeout.matches("0+[smh]?")
              ? "24h"
              : requestTimeout.replaceFirst("^\\d+$", "$0s"));
    }
    return builder;
  }

  /** Sets those of a command's flags that were given. */
  public static Plimsoll.Builder setGiven(
      Plimsoll.Builder builder, Map<String, @Nullable String> flags) {
    flags.forEach(
        (name, value) -> {
          if (value != null) {
            builder.set(name, value);
          }
        });
    return builder;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "plimsoll "
            + requireNonNullElse(
                RootCommand.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}

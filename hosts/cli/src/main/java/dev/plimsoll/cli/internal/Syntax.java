package dev.plimsoll.cli.internal;

import dev.plimsoll.spi.PlimsollException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** What may follow some words of a command line. It has picocli parse that, and write the help. */
final class Syntax {
  private static final int HELP_WIDTH = 100;
  private static final String ABOUT =
      "A small, exact, live picture of a Kubernetes cluster. It never writes to one.";

  private final CommandWords line;
  private final String name;
  private final List<Command> commands;
  private final Map<Flag, ArgSpec> specs = new LinkedHashMap<>();
  private final CommandLine parser;

  /** The words may name a command, or only start the names of some. */
  Syntax(CommandWords line, List<Command> commands) {
    this.line = line;
    this.commands = commands;
    name = ("plimsoll " + line.words()).strip();
    Optional<Command> command = line.command(commands);
    CommandSpec spec = CommandSpec.create().name(name);
    spec.usageMessage()
        .width(HELP_WIDTH)
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .description(literal(command.map(Command::description).orElse(ABOUT)));
    for (Flag flag : Flags.concat(command.map(Command::flags).orElse(List.of()), Flags.ALWAYS)) {
      specs.put(flag, specOf(flag, specs.size()));
    }
    try {
      specs.values().forEach(spec::add);
    } catch (CommandLine.DuplicateOptionAnnotationsException e) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_PLUGIN,
          "the report "
              + line.words()
              + " has an option that is named like one of the shared flags",
          e);
    }
    parser = new CommandLine(spec).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
  }

  private static ArgSpec specOf(Flag flag, int order) {
    if (flag.isOperand()) {
      return PositionalParamSpec.builder()
          .arity("0..*")
          .type(List.class)
          .auxiliaryTypes(String.class)
          .paramLabel(flag.label())
          .hideParamSyntax(true)
          .description(literal(flag.description()))
          .build();
    }
    OptionSpec.Builder option =
        OptionSpec.builder(flag.names().toArray(String[]::new))
            .order(order)
            .description(literal(flag.description()))
            .hidden(flag.description().isEmpty());
    return (flag.takesValue()
            ? option
                .arity("1")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .paramLabel(flag.label())
            : option.type(boolean.class))
        .build();
  }

  private static String listOf(List<Command> commands) {
    int width = commands.stream().mapToInt(command -> command.name().length()).max().orElse(0);
    CommandLine.Help.TextTable table =
        CommandLine.Help.TextTable.forColumns(
            CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF),
            new CommandLine.Help.Column(width + 4, 2, CommandLine.Help.Column.Overflow.SPAN),
            new CommandLine.Help.Column(
                HELP_WIDTH - width - 5, 0, CommandLine.Help.Column.Overflow.WRAP));
    commands.forEach(command -> table.addRowValues(command.name(), command.description()));
    return commands.isEmpty() ? "" : "\nCommands:\n" + table;
  }

  private String examplesOf(Command command) {
    StringJoiner text = new StringJoiner("\n", "\nExamples:\n", "").setEmptyValue("");
    command
        .examples()
        .forEach(
            (arguments, meaning) ->
                text.add("  # " + meaning + "\n  " + (name + " " + arguments).strip() + "\n"));
    return text.toString();
  }

  /** picocli takes its texts as format strings. */
  private static String literal(String text) {
    return text.stripTrailing().replace("%", "%%").replace("\n", "%n");
  }

  /**
   * Returns the values of the flags that were given. A flag without one has the value {@code true}.
   */
  Map<Flag, List<String>> parse(List<String> arguments) {
    try {
      parser.parseArgs(arguments.toArray(String[]::new));
    } catch (CommandLine.UnmatchedArgumentException e) {
      throw misuse(explain(e.getUnmatched().get(0), e));
    } catch (CommandLine.ParameterException e) {
      throw misuse(String.valueOf(e.getMessage()));
    }
    Map<Flag, List<String>> values = new LinkedHashMap<>();
    specs.forEach(
        (flag, spec) -> {
          Object value = spec.getValue();
          if (value instanceof List<?> given && !given.isEmpty()) {
            values.put(flag, given.stream().map(String::valueOf).toList());
          } else if (Boolean.TRUE.equals(value)) {
            values.put(flag, List.of("true"));
          }
        });
    return values;
  }

  private String explain(String unmatched, CommandLine.UnmatchedArgumentException failure) {
    String flag =
        unmatched.startsWith("--")
            ? unmatched.replaceFirst("(?s)=.*", "")
            : unmatched.replaceFirst("(?s)^(-.).+", "$1");
    if (!flag.startsWith("-")) {
      return "`" + name + "` takes no argument such as \"" + unmatched + '"';
    }
    if (commands.stream()
        .flatMap(command -> command.flags().stream())
        .anyMatch(other -> other.names().contains(flag))) {
      return flag + " does not apply to `" + name + "`";
    }
    List<String> similar = failure.getSuggestions();
    return "there is no flag "
        + flag
        + (similar.isEmpty() ? "" : "; did you mean " + String.join(" or ", similar) + "?");
  }

  PlimsollException misuse(String problem) {
    return PlimsollException.invalidArgument(problem + "\nSee " + name + " --help");
  }

  void printHelp(PrintWriter out) {
    List<Command> below =
        CommandWords.startingWith(line.words(), commands).stream()
            .filter(other -> !other.name().equals(line.words()))
            .toList();
    String examples = line.command(commands).map(this::examplesOf).orElse("");
    parser.getCommandSpec().usageMessage().footer(literal(listOf(below) + examples));
    parser.usage(out, CommandLine.Help.Ansi.OFF);
  }
}

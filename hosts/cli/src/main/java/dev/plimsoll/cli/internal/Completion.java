package dev.plimsoll.cli.internal;

import dev.plimsoll.core.PluginCatalog;
import dev.plimsoll.spi.PlimsollException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code plimsoll completion}, and what its script asks for at each tab. */
final class Completion implements Command {
  /** The hidden first word of a line whose last word is to be completed. */
  static final String REQUEST = "__complete";

  /** A candidate may come from a cluster or a file, and goes into a shell's line as it is. */
  private static final Pattern HARMLESS = Pattern.compile("[\\w./:@=,+-]+");

  private static final String SCRIPT =
      """
      # Completes plimsoll in bash, by asking the program itself.
      _complete_plimsoll() {
        local program=${BASH_SOURCE[0]%/share/*}/bin/plimsoll
        [[ -x $program ]] || program=${COMP_WORDS[0]}
        local IFS=$'\\n'
        COMPREPLY=($("$program" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null </dev/null))
      }
      complete -o default -F _complete_plimsoll plimsoll
      """;

  @Override
  public String name() {
    return "completion";
  }

  @Override
  public String description() {
    return "Prints a script that completes commands, namespaces and names.";
  }

  @Override
  public List<Flag> flags() {
    return List.of();
  }

  @Override
  public Map<String, String> examples() {
    return Map.of("> ~/.local/share/bash-completion/completions/plimsoll", "Install it for bash");
  }

  @Override
  public int run(Invocation call) {
    call.terminal().out().print(SCRIPT);
    return 0;
  }

  /**
   * Prints what the last word could become. What cannot be worked out is no error, only no help.
   */
  static void answer(
      List<String> line, List<Command> commands, Terminal terminal, PluginCatalog catalog) {
    // bash makes a word of the equals sign in --by=key, and other shells leave it in place.
    List<String> words = new ArrayList<>(line.isEmpty() ? List.of("") : line);
    String typed = words.remove(words.size() - 1).replaceFirst("^=$", "");
    words.removeIf("="::equals);
    String flag = typed.matches("--[\\w-]+=.*") ? typed.substring(0, typed.indexOf('=') + 1) : "";
    if (!flag.isEmpty()) {
      words.add(flag.replace("=", ""));
    }
    String start = typed.substring(flag.length());
    try {
      candidates(words, start, commands, values -> new Invocation(terminal, catalog, values))
          .filter(candidate -> candidate.startsWith(start) && HARMLESS.matcher(candidate).matches())
          .distinct()
          .sorted()
          .forEach(candidate -> terminal.out().println(flag + candidate));
    } catch (PlimsollException e) {
      terminal.warn(e.getMessage());
    }
  }

  private static Stream<String> candidates(
      List<String> earlier,
      String typed,
      List<Command> commands,
      Function<Map<Flag, List<String>>, Invocation> invocation) {
    CommandWords line = CommandWords.split(earlier, commands);
    List<Command> possible = CommandWords.startingWith(line.words(), commands);
    Optional<Command> command = line.command(commands);
    List<Flag> flags =
        Flags.concat(
            command
                .map(Command::flags)
                .orElseGet(() -> possible.stream().flatMap(one -> one.flags().stream()).toList()),
            Flags.ALWAYS);
    List<String> rest = line.rest();
    Optional<Flag> open =
        earlier.isEmpty()
            ? Optional.empty()
            : CommandWords.awaitingValue(earlier.get(earlier.size() - 1), flags);
    if (open.isPresent()) {
      Command owner =
          command.orElseGet(
              () ->
                  possible.stream()
                      .filter(one -> one.flags().contains(open.get()))
                      .findFirst()
                      .orElse(commands.get(0)));
      Syntax syntax = new Syntax(new CommandWords(owner.name(), rest), commands);
      return owner
          .complete(
              open.get(), typed, invocation.apply(syntax.parse(rest.subList(0, rest.size() - 1))))
          .stream();
    }
    if (typed.startsWith("-")) {
      return flags.stream()
          .filter(flag -> !flag.description().isEmpty())
          .flatMap(flag -> flag.names().stream());
    }
    Stream<String> nextWords =
        possible.stream()
            .map(
                one -> one.name().substring(line.words().length()).strip().replaceFirst(" .*", ""));
    Optional<Flag> operand =
        command.isPresent() ? flags.stream().filter(Flag::isOperand).findFirst() : Optional.empty();
    return Stream.concat(
        nextWords,
        operand.stream()
            .flatMap(
                flag ->
                    command
                        .orElseThrow()
                        .complete(
                            flag, typed, invocation.apply(new Syntax(line, commands).parse(rest)))
                        .stream()));
  }
}

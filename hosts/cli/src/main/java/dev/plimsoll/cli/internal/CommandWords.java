package dev.plimsoll.cli.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A command line, divided into the words that name a command and all the rest. As with kubectl,
 * flags may stand before and between those words.
 *
 * @param words a command's name, the start of some commands' names, or empty
 */
record CommandWords(String words, List<String> rest) {
  static CommandWords split(List<String> arguments, List<Command> commands) {
    List<Flag> known =
        Stream.concat(
                Flags.ALWAYS.stream(),
                commands.stream().flatMap(command -> command.flags().stream()))
            .toList();
    String words = "";
    List<String> rest = new ArrayList<>();
    int next = 0;
    for (; next < arguments.size(); next++) {
      String argument = arguments.get(next);
      if (argument.matches("-[^-].*|--.+")) {
        rest.add(argument);
        if (awaitingValue(argument, known).isPresent() && next + 1 < arguments.size()) {
          rest.add(arguments.get(++next));
        }
        continue;
      }
      String longer = (words + " " + argument).strip();
      if (argument.isBlank() || startingWith(longer, commands).isEmpty()) {
        break;
      }
      words = longer;
    }
    rest.addAll(arguments.subList(next, arguments.size()));
    return new CommandWords(words, rest);
  }

  /**
   * Returns the flag whose value must be the next argument, as after {@code --by} or {@code -An}.
   */
  static Optional<Flag> awaitingValue(String argument, List<Flag> flags) {
    if (!argument.startsWith("-") || argument.startsWith("--")) {
      return taking(argument, flags);
    }
    for (int i = 1; i < argument.length(); i++) {
      Optional<Flag> flag = taking("-" + argument.charAt(i), flags);
      if (flag.isPresent()) {
        return i == argument.length() - 1 ? flag : Optional.empty();
      }
    }
    return Optional.empty();
  }

  private static Optional<Flag> taking(String name, List<Flag> flags) {
    return flags.stream()
        .filter(flag -> flag.takesValue() && flag.names().contains(name))
        .findFirst();
  }

  /** Returns the commands whose names start with these whole words. */
  static List<Command> startingWith(String words, List<Command> commands) {
    return commands.stream()
        .filter(command -> words.isEmpty() || (command.name() + " ").startsWith(words + " "))
        .toList();
  }

  Optional<Command> command(List<Command> commands) {
    return commands.stream().filter(command -> command.name().equals(words)).findFirst();
  }

  /** Finds the plugins first, since they say what the rest of the line may hold. */
  static List<Path> pluginDirectories(List<String> arguments) {
    String flag = Flags.PLUGIN_DIR.toString();
    List<Path> directories = new ArrayList<>();
    for (int i = 0; i < arguments.size() && !arguments.get(i).equals("--"); i++) {
      if (arguments.get(i).startsWith(flag + "=")) {
        directories.add(Path.of(arguments.get(i).substring(flag.length() + 1)));
      } else if (arguments.get(i).equals(flag) && i + 1 < arguments.size()) {
        directories.add(Path.of(arguments.get(++i)));
      }
    }
    return directories;
  }
}

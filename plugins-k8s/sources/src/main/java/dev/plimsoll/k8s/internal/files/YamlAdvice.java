package dev.plimsoll.k8s.internal.files;

import java.util.List;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Words of our own for what the YAML parser refused. The parser's words quote the file. */
final class YamlAdvice {
  private record Hint(String parserSays, String advice) {}

  private static final List<Hint> HINTS =
      List.of(
          new Hint("(TAB)", "indent with spaces, not tabs"),
          new Hint(
              "mapping values are not", "check the indentation, or quote a value with a colon"),
          new Hint("escape", "between double quotes, write a backslash twice"),
          new Hint("quoted scalar", "a quote is not closed"),
          new Hint(" tag", "quote a value that starts with !"),
          new Hint("an alias", "quote a value that starts with *"),
          new Hint("an anchor", "quote a value that starts with &"),
          new Hint("block scalar", "quote a value that starts with | or >"),
          new Hint("cannot start any token", "quote a value that starts with @, % or `"),
          new Hint("a flow ", "a comma or a closing bracket is missing"),
          new Hint("simple key", "a key has no colon, or a value's next line is not indented"));

  private YamlAdvice() {}

  static String on(MarkedYamlEngineException refusal) {
    String said = refusal.getContext() + " " + refusal.getProblem();
    return HINTS.stream()
        .filter(hint -> said.contains(hint.parserSays))
        .map(Hint::advice)
        .findFirst()
        .orElse("check the indentation and the quotes");
  }
}

package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.cli.internal.RootCommand;
import dev.plimsoll.cli.internal.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One run of the command, in this JVM, with no environment but what is given. */
record Run(int status, String out, String err) {
  static Run of(Object... args) {
    return in(Map.of(), args);
  }

  static Run in(Map<String, String> environment, Object... args) {
    return to(new StringWriter(), environment, args);
  }

  static Run to(Writer out, Map<String, String> environment, Object... args) {
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new PrintWriter(out),
            new PrintWriter(err),
            environment,
            Optional.empty(),
            false,
            () -> true);
    int status =
        RootCommand.run(
            terminal, verbose -> {}, Stream.of(args).map(String::valueOf).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  JsonNode json() {
    assertThat(status).as(err).isZero();
    return new JsonMapper().readTree(out);
  }

  /** Runs a line whose words are separated by spaces. */
  static Run line(Map<String, String> environment, String words) {
    return in(environment, (Object[]) words.split(" "));
  }

  /** Returns one field of each element of an array in the JSON. */
  List<String> column(String array, String field) {
    return json()
        .required(array)
        .valueStream()
        .map(row -> row.required(field).isNull() ? "null" : row.required(field).asString())
        .toList();
  }

  void assertFailed(int expected, String... words) {
    assertThat(err).contains(words).doesNotContain("\tat ", "    at ");
    assertThat(status).isEqualTo(expected);
    assertThat(out).isEmpty();
  }
}

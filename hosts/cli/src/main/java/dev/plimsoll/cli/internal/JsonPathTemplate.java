package dev.plimsoll.cli.internal;

import static java.util.stream.Collectors.joining;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.InvalidPathException;
import com.jayway.jsonpath.JsonPath;
import dev.plimsoll.render.Document;
import dev.plimsoll.render.Json;
import dev.plimsoll.render.Text;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Result;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A template of {@code -o jsonpath}, as kubectl takes them: text, {@code {PATH}}, {@code {"\n"}}
 * and {@code {range PATH}...{end}}. As there, a path that finds nothing prints nothing.
 */
final class JsonPathTemplate {
  private static final Pattern TOKEN =
      Pattern.compile("\\G(?:([^{]++)|\\{((?:\"(?:[^\"\\\\]|\\\\.)*+\"|'[^']*+'|[^}\"'])*+)})");

  /** kubectl escapes the dots in a key, as in {@code .labels.app\.kubernetes\.io/name}. */
  private static final Pattern ESCAPED_KEY =
      Pattern.compile("\\.((?:[^.\\[\\\\]*+\\\\\\.)++[^.\\[]*+)");

  private static final Configuration LENIENT =
      Configuration.defaultConfiguration()
          .addOptions(
              com.jayway.jsonpath.Option.ALWAYS_RETURN_LIST,
              com.jayway.jsonpath.Option.SUPPRESS_EXCEPTIONS);

  private interface Step {
    void write(Object root, @Nullable Object current, PrintWriter out);
  }

  private final List<Step> steps;

  /** Parses a template, and throws if it is none. */
  JsonPathTemplate(String template) {
    Deque<List<Step>> open = new ArrayDeque<>(List.of(new ArrayList<>()));
    Matcher token = TOKEN.matcher(template);
    for (int end = 0; end < template.length(); end = token.end()) {
      if (!token.find()) {
        throw refuse("a brace or a quote is not closed in " + template.substring(end));
      }
      String text = token.group(1);
      if (text != null) {
        open.element().add((root, current, out) -> out.print(text));
      } else {
        parseAction(token.group(2).strip(), open);
      }
    }
    if (open.size() > 1 || !template.contains("{")) {
      throw refuse(
          open.size() > 1
              ? "a {range} has no {end}"
              : "give a template with a path in braces, such as jsonpath='{.complete}'");
    }
    steps = open.pop();
  }

  private static void parseAction(String action, Deque<List<Step>> open) {
    if (action.equals("end")) {
      if (open.size() == 1) {
        throw refuse("an {end} has no {range}");
      }
      open.pop();
    } else if (action.matches("(?s)\".*\"|'.*'")) {
      String text = unescape(action.substring(1, action.length() - 1));
      open.element().add((root, current, out) -> out.print(text));
    } else if (action.startsWith("range ")) {
      BiFunction<Object, @Nullable Object, List<?>> path =
          path(action.substring("range ".length()).strip());
      List<Step> body = new ArrayList<>();
      open.element()
          .add(
              (root, current, out) ->
                  path.apply(root, current)
                      .forEach(item -> body.forEach(step -> step.write(root, item, out))));
      open.push(body);
    } else {
      BiFunction<Object, @Nullable Object, List<?>> path = path(action);
      open.element()
          .add(
              (root, current, out) ->
                  out.print(
                      path.apply(root, current).stream()
                          .map(JsonPathTemplate::spell)
                          .collect(joining(" "))));
    }
  }

  private static BiFunction<Object, @Nullable Object, List<?>> path(String text) {
    boolean fromRoot = text.startsWith("$");
    String rest =
        ESCAPED_KEY
            .matcher(text.replaceFirst("^[$@]", ""))
            .replaceAll(
                key -> Matcher.quoteReplacement("['" + key.group(1).replace("\\.", ".") + "']"));
    if (rest.isEmpty() || rest.equals(".")) {
      return (root, current) -> Collections.singletonList(fromRoot ? root : current);
    }
    try {
      JsonPath path =
          JsonPath.compile("$" + (rest.startsWith(".") || rest.startsWith("[") ? "" : ".") + rest);
      return (root, current) ->
          current == null && !fromRoot ? List.of() : path.read(fromRoot ? root : current, LENIENT);
    } catch (InvalidPathException e) {
      throw refuse("{" + text + "} is not a path");
    }
  }

  private static String unescape(String text) {
    try {
      return text.translateEscapes();
    } catch (IllegalArgumentException e) {
      throw refuse("\"" + text + "\" has an escape that is not known");
    }
  }

  private static String spell(@Nullable Object value) {
    return value instanceof String text ? Text.printable(text) : Json.of(value);
  }

  void print(Result result, PrintWriter out) {
    Object document = new JsonMapper().readValue(Json.of(Document.of(result)), Object.class);
    steps.forEach(step -> step.write(document, document, out));
    out.flush();
  }

  private static PlimsollException refuse(String problem) {
    return PlimsollException.invalidArgument("-o jsonpath: " + problem);
  }
}

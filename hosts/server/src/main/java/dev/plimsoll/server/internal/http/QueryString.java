package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.toolkit.Names;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A request's parameters. A report's are its command's flags, in camel case. */
record QueryString(Map<String, List<String>> values) {
  static QueryString parse(String raw) {
    Map<String, List<String>> values = new HashMap<>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(raw)) {
      String[] halves = pair.split("=", 2);
      values
          .computeIfAbsent(URLDecoder.decode(halves[0], UTF_8), first -> new ArrayList<>())
          .add(halves.length == 2 ? URLDecoder.decode(halves[1], UTF_8) : "true");
    }
    return new QueryString(values);
  }

  static Map<String, Option<?>> parametersOf(Report report) {
    Map<String, Option<?>> parameters = new LinkedHashMap<>();
    report.options().stream()
        .filter(option -> option.setting().isEmpty())
        .forEach(option -> parameters.put(Names.camel(option.name()), option));
    return parameters;
  }

  QueryString only(Predicate<String> names) {
    return new QueryString(Maps.filterKeys(values, names::test));
  }

  Arguments argumentsOf(Report report) {
    Map<String, Option<?>> parameters = parametersOf(report);
    Map<String, List<String>> given = new HashMap<>();
    values.forEach(
        (name, texts) -> {
          Option<?> option = parameters.get(name);
          if (option == null) {
            throw PlimsollException.invalidArgument(
                "the parameters here are " + parameters.keySet());
          }
          given.put(option.name(), texts);
        });
    return Arguments.parse(report, given).fromRemoteCaller();
  }
}

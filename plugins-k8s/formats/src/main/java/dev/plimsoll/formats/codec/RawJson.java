package dev.plimsoll.formats.codec;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/**
 * Takes compact JSON apart one level at a time, and puts it together again. Values stay the text
 * that they were, so that their length does not depend on how another writer would escape them.
 */
final class RawJson {
  private RawJson() {}

  /**
   * Returns an object's members in order, each under its name as it is spelled between the quotes.
   */
  static Map<String, String> members(String object) {
    Map<String, String> members = new LinkedHashMap<>();
    try (JsonParser parser = open(object)) {
      for (int start = 1; parser.nextName() != null; ) {
        parser.nextToken();
        int value = (int) parser.currentTokenLocation().getCharOffset();
        int end = skipValue(parser);
        members.put(
            object.substring(start + "\"".length(), value - "\":".length()),
            object.substring(value, end));
        start = end + ",".length();
      }
    }
    return members;
  }

  static List<String> elements(String array) {
    List<String> elements = new ArrayList<>();
    try (JsonParser parser = open(array)) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        elements.add(array.substring(start, skipValue(parser)));
      }
    }
    return elements;
  }

  /** Changes the members of an object that is itself a member, if it is there. */
  static void edit(Map<String, String> object, String name, Consumer<Map<String, String>> change) {
    object.computeIfPresent(
        name,
        (same, json) -> {
          Map<String, String> members = members(json);
          change.accept(members);
          return object(members);
        });
  }

  static String object(Map<String, String> members) {
    return members.entrySet().stream()
        .map(member -> quote(member.getKey()) + ":" + member.getValue())
        .collect(joining(",", "{", "}"));
  }

  /** Quotes text that needs no escapes. */
  static String quote(String text) {
    return '"' + text + '"';
  }

  private static JsonParser open(String json) {
    JsonParser parser = TreeReader.JSON.createParser(ObjectReadContext.empty(), json.toCharArray());
    parser.nextToken();
    return parser;
  }

  private static int skipValue(JsonParser parser) {
    parser.skipChildren();
    parser.finishToken();
    return (int) parser.currentLocation().getCharOffset();
  }
}

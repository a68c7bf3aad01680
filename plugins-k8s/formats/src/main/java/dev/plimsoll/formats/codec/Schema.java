package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.WireFormat;
import dev.plimsoll.spi.lister.ResourceKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Kubernetes' protobuf messages, from a table that the build derives from its descriptors. A line
 * of the table is a message's name and then its fields, and is parsed when it is first needed.
 * Thread-safe.
 */
final class Schema {
  /** How JSON shows a field. */
  enum Shape {
    /** As one member, whenever protobuf has the field. */
    ONE,
    /** As one member, unless it is zero, false or empty. Protobuf has it even then. */
    UNLESS_ZERO,
    /** As the members of the field's message, among those of the message that holds it. */
    INLINE,
    LIST,
    MAP
  }

  /**
   * One field of a message.
   *
   * @param name as JSON spells it
   * @param type a scalar's name in lower case, or a message's name
   */
  record Field(int number, String name, Shape shape, String type) {
    boolean isMessage() {
      return type.contains(".");
    }

    /** Returns what precedes the field on the wire. */
    int tag() {
      boolean delimited =
          shape == Shape.MAP || isMessage() || type.equals("string") || type.equals("bytes");
      return number << 3
          | (delimited ? WireFormat.WIRETYPE_LENGTH_DELIMITED : WireFormat.WIRETYPE_VARINT);
    }
  }

  /** A message, with a name such as {@code apps.v1.Deployment}. */
  record Message(String name, List<Field> fields) {
    Field field(String fieldName) {
      return fields.stream()
          .filter(field -> field.name.equals(fieldName))
          .findFirst()
          .orElseThrow();
    }
  }

  /** What every object begins with, whatever its kind. */
  static final String ANY_OBJECT = "meta.v1.PartialObjectMetadata";

  private static final Map<String, String> LINES = readTable();
  private static final Map<String, Message> PARSED = new ConcurrentHashMap<>();

  private Schema() {}

  /** Returns a message that is known to be in the table. */
  static Message message(String name) {
    return PARSED.computeIfAbsent(name, Schema::parse);
  }

  /** Returns the message of a built-in kind, if the table has it at that version. */
  static Optional<Message> of(ResourceKind kind) {
    String name = packageOf(kind.group()) + "." + kind.version() + "." + kind.kind();
    return LINES.containsKey(name) ? Optional.of(message(name)) : Optional.empty();
  }

  /** Returns whether the table has the kind at its version, or at any if it has none. */
  static boolean has(ResourceKind kind) {
    if (!kind.version().isEmpty()) {
      return of(kind).isPresent();
    }
    String prefix = packageOf(kind.group()) + ".";
    String suffix = "." + kind.kind();
    return LINES.keySet().stream()
        .anyMatch(name -> name.startsWith(prefix) && name.endsWith(suffix));
  }

  /** Kubernetes names a Go package after the first word of its group. */
  private static String packageOf(String group) {
    return switch (group) {
      case "" -> "core";
      case "internal.apiserver.k8s.io" -> "apiserverinternal";
      default -> group.endsWith(".k8s.io") ? group.substring(0, group.indexOf('.')) : group;
    };
  }

  private static Message parse(String name) {
    List<Field> fields = new ArrayList<>();
    String[] words = requireNonNull(LINES.get(name), name).split(" ", -1);
    for (int i = 1; i < words.length; i++) {
      String[] parts = words[i].split(",", -1);
      fields.add(
          new Field(
              Integer.parseInt(parts[0]), parts[1].intern(), Shape.valueOf(parts[2]), parts[3]));
    }
    return new Message(name, List.copyOf(fields));
  }

  private static Map<String, String> readTable() {
    try (InputStream table = requireNonNull(Schema.class.getResourceAsStream("schema.txt"))) {
      Map<String, String> lines = new HashMap<>();
      for (String line : new String(table.readAllBytes(), ISO_8859_1).split("\n", 0)) {
        int space = line.indexOf(' ');
        lines.put(space < 0 ? line : line.substring(0, space), line);
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

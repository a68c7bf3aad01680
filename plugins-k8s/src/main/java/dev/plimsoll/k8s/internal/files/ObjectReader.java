package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.spi.lister.ResourceKind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Finds the objects in a file: alone, in Lists, or in a bare array. */
final class ObjectReader {
  /** Takes an object that has a kind and a version. */
  interface Receiver {
    void accept(ResourceKind kind, Map<String, @Nullable Object> object, int line);
  }

  private record Item(@Nullable Object json, int line) {}

  private final Documents documents;
  private final Receiver receiver;

  private ObjectReader(Documents documents, Receiver receiver) {
    this.documents = documents;
    this.receiver = receiver;
  }

  static void read(InputStream in, Receiver receiver) throws IOException {
    Reader text = new BufferedReader(new YamlUnicodeReader(in), 1 << 16);
    new ObjectReader(isJson(text) ? new JsonDocuments(text) : new YamlDocuments(text), receiver)
        .readAll();
  }

  /** JSON is YAML too, but its own parser is many times faster and allows tabs. */
  private static boolean isJson(Reader text) throws IOException {
    char[] head = new char[1 << 16];
    text.mark(head.length);
    int length = Math.max(0, text.read(head));
    text.reset();
    CharBuffer start = CharBuffer.wrap(head, 0, length);
    return Pattern.compile("[\\s\\[]*\\{\\s*\"").matcher(start).lookingAt()
        && !Pattern.compile("(?m)^(---| *#)").matcher(start).find();
  }

  private void readAll() {
    while (documents.nextDocument()) {
      if (documents.enterList()) {
        while (documents.nextElement()) {
          take(nextItem(), Map.of());
        }
      } else if (documents.enterObject()) {
        readDocument();
      } else {
        take(nextItem(), Map.of());
      }
    }
  }

  /** kubectl writes a List's items before its kind, so items that name their own go at once. */
  private void readDocument() {
    int line = documents.line();
    Map<String, @Nullable Object> document = new HashMap<>();
    List<Item> waiting = new ArrayList<>();
    for (String name = documents.nextMember(); name != null; name = documents.nextMember()) {
      if (name.equals("items")
          && (!document.containsKey("kind") || isListKind(document))
          && documents.enterList()) {
        document.put(name, List.of());
        while (documents.nextElement()) {
          Item item = nextItem();
          if (isListKind(document)
              || (item.json instanceof Map<?, ?> map
                  && map.containsKey("kind")
                  && map.containsKey("metadata"))) {
            take(item, document);
          } else {
            waiting.add(item);
          }
        }
      } else if (document.containsKey(name) && (name.equals("kind") || name.equals("apiVersion"))) {
        throw new BadSyntax(
            documents.line(), name + " is given twice; is a --- missing between two objects?");
      } else {
        YamlDocuments.putMember(document, name, documents.read(), line);
      }
    }
    if (isListKind(document)) {
      waiting.forEach(item -> take(item, document));
    } else if (!waiting.isEmpty()) {
      document.put("items", waiting.stream().map(Item::json).toList());
    }
    take(new Item(document, line), Map.of());
  }

  private Item nextItem() {
    int line = documents.line();
    return new Item(documents.read(), line);
  }

  @SuppressWarnings("unchecked") // Both readers make maps with string keys.
  private void take(Item item, Map<String, @Nullable Object> list) {
    if (item.json == null) {
      return;
    }
    if (!(item.json instanceof Map)) {
      throw new BadSyntax(
          item.line, "this is not a Kubernetes object; dump with -o json or -o yaml");
    }
    Map<String, @Nullable Object> object = (Map<String, @Nullable Object>) item.json;
    if (isListKind(object) && object.containsKey("items")) {
      if (object.get("items") instanceof List<?> items) {
        items.forEach(inner -> take(new Item(inner, item.line), object));
      } else if (object.get("items") != null) {
        throw new BadSyntax(item.line, "items is not a list");
      }
      return;
    }
    // The API server leaves the kind out of the items of a PodList.
    if (!object.containsKey("kind") && list.get("kind") instanceof String listKind) {
      object.put("kind", listKind.replaceFirst("List$", ""));
      object.put("apiVersion", list.get("apiVersion"));
    }
    if (object.get("kind") instanceof String kind
        && !kind.isEmpty()
        && object.get("apiVersion") instanceof String version
        && !version.isEmpty()) {
      receiver.accept(ResourceKind.parse(version, kind), object, item.line);
    } else if (!object.isEmpty()) {
      throw new BadSyntax(
          item.line, "this is not a Kubernetes object: it needs an apiVersion and a kind");
    }
  }

  private static boolean isListKind(Map<String, @Nullable Object> object) {
    return object.get("kind") instanceof String kind && kind.endsWith("List");
  }
}

package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.spi.lister.ResourceKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the objects in a file: alone, in Lists, in a bare array, or in watch events. */
final class ObjectReader {
  private static final int HEAD = 1 << 16;
  private static final Pattern JSON_START = Pattern.compile("[\\s\\[]*+(\\{\\s*+\"|//|/\\*)");
  private static final Pattern YAML_LINE = Pattern.compile("(?m)^(---| *+#)");
  private static final Pattern MANIFEST_KEY = Pattern.compile("\\b(apiVersion|kind)\"?:");

  /** Why an object is in a file. */
  enum Event {
    LISTED,
    ADDED,
    MODIFIED,
    DELETED
  }

  /** Takes what a file holds. Each line is that on which the value starts. */
  interface Receiver {
    /** Takes an object that has a kind, a version and a name or a prefix for one. */
    void object(ResourceKind kind, Map<String, @Nullable Object> object, Event event, int line);

    /** Takes a List after its items, of which there were this many. */
    void list(Map<String, @Nullable Object> list, int items, int line);

    /** Takes a failure that the API server sent in place of objects. */
    void failure(int line);

    /** Takes a tool's own document, such as a Kustomization, which has a kind but no name. */
    void configuration(Map<String, @Nullable Object> document, int line);

    /** Takes any other value. */
    void other(Object value, int line);
  }

  private record Item(@Nullable Object json, int line) {}

  private final Receiver receiver;
  private final Map<String, @Nullable Object> impliedList = new HashMap<>();
  private boolean looksLikeManifests;
  private boolean impliedAny;

  /** Creates a reader of one file, with the kind of those objects in it that name none. */
  ObjectReader(Optional<ResourceKind> implied, Receiver receiver) {
    this.receiver = receiver;
    implied.ifPresent(
        kind -> {
          impliedList.put("kind", kind.kind() + "List");
          impliedList.put("apiVersion", kind.apiVersion());
        });
    looksLikeManifests = implied.isPresent();
  }

  /** Says whether the file was meant to hold objects, even if reading it failed. */
  boolean looksLikeManifests() {
    return looksLikeManifests;
  }

  /** Says whether an object left its kind out. */
  boolean impliedAny() {
    return impliedAny;
  }

  void read(InputStream in, AliasBudget aliases) throws IOException {
    ManifestText text = new ManifestText(in);
    try {
      readAll(open(new PushbackReader(text, HEAD), aliases));
    } catch (BadSyntax e) {
      throw text.explain(e);
    }
  }

  private Documents open(PushbackReader text, AliasBudget aliases) throws IOException {
    char[] head = new char[HEAD];
    int length = Math.max(0, text.read(head));
    text.unread(head, 0, length);
    CharBuffer start = CharBuffer.wrap(head, 0, length);
    looksLikeManifests |= MANIFEST_KEY.matcher(start).find();
    // JSON is YAML too, but its own parser is many times faster and allows tabs.
    boolean json = JSON_START.matcher(start).lookingAt() && !YAML_LINE.matcher(start).find();
    return json ? new JsonDocuments(text) : new YamlDocuments(text, length == HEAD, aliases);
  }

  private void readAll(Documents documents) {
    while (documents.nextDocument()) {
      if (documents.enterList()) {
        while (documents.nextElement()) {
          take(nextItem(documents), impliedList, Event.LISTED);
        }
      } else if (documents.enterObject()) {
        readDocument(documents);
      } else {
        take(nextItem(documents), impliedList, Event.LISTED);
      }
    }
  }

  /** kubectl writes a List's items before its kind, so items that name their own go at once. */
  private void readDocument(Documents documents) {
    int line = documents.line();
    Map<String, @Nullable Object> document = new HashMap<>();
    List<Item> waiting = new ArrayList<>();
    int taken = 0;
    for (String name = documents.nextMember(); name != null; name = documents.nextMember()) {
      if (name.equals("items")
          && (!document.containsKey("kind") || isListKind(document))
          && documents.enterList()) {
        document.put(name, List.of());
        while (documents.nextElement()) {
          Item item = nextItem(documents);
          Map<String, @Nullable Object> members = Defaults.members(item.json);
          if ((isListKind(document) && document.containsKey("apiVersion"))
              || (members.containsKey("kind") && members.containsKey("metadata"))) {
            take(item, document, Event.LISTED);
            taken++;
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
    if (!document.containsKey("kind") && document.containsKey("items")) {
      document.putAll(impliedList.isEmpty() && taken > 0 ? Map.of("kind", "List") : impliedList);
    }
    if (isListKind(document) && List.of().equals(document.get("items"))) {
      waiting.forEach(item -> take(item, document, Event.LISTED));
      receiver.list(document, taken + waiting.size(), line);
      return;
    }
    if (!waiting.isEmpty()) {
      document.put("items", waiting.stream().map(Item::json).toList());
    }
    take(new Item(document, line), impliedList, Event.LISTED);
  }

  private static Item nextItem(Documents documents) {
    int line = documents.line();
    return new Item(documents.read(), line);
  }

  private void take(Item item, Map<String, @Nullable Object> list, Event event) {
    Map<String, @Nullable Object> object = Defaults.members(item.json);
    if (item.json == null || item.json.equals(Map.of())) {
      return;
    }
    if (isListKind(object) && object.containsKey("items")) {
      takeList(object, item.line);
      return;
    }
    if (!object.containsKey("kind")
        && object.get("object") instanceof Map
        && object.get("type") instanceof String type
        && takeEvent(type, new Item(object.get("object"), item.line))) {
      return;
    }
    // The API server leaves the kind out of the items of a PodList.
    if (!object.containsKey("kind")
        && object.containsKey("metadata")
        && list.get("kind") instanceof String listKind) {
      impliedAny = true;
      object.put("kind", listKind.substring(0, listKind.length() - "List".length()));
      object.put("apiVersion", list.get("apiVersion"));
    }
    if (object.get("kind") instanceof String kind
        && !kind.isBlank()
        && object.get("apiVersion") instanceof String version
        && !version.isBlank()) {
      takeObject(ResourceKind.parse(version, kind), object, event, item.line);
    } else {
      receiver.other(item.json, item.line);
    }
  }

  private void takeList(Map<String, @Nullable Object> list, int line) {
    if (list.get("items") instanceof List<?> items) {
      items.forEach(item -> take(new Item(item, line), list, Event.LISTED));
      receiver.list(list, items.size(), line);
    } else if (list.get("items") == null) {
      receiver.list(list, 0, line);
    } else {
      throw new BadSyntax(line, "items is not a list");
    }
  }

  /** Says whether this was a watch event. */
  private boolean takeEvent(String type, Item object) {
    switch (type) {
      case "ADDED", "MODIFIED", "DELETED" -> take(object, Map.of(), Event.valueOf(type));
      case "ERROR" -> receiver.failure(object.line);
      case "BOOKMARK" -> {}
      default -> {
        if (!Defaults.members(object.json).containsKey("apiVersion")) {
          return false;
        }
        throw new BadSyntax(
            object.line, "a watch event's type is ADDED, MODIFIED, DELETED, BOOKMARK or ERROR");
      }
    }
    return true;
  }

  private void takeObject(
      ResourceKind kind, Map<String, @Nullable Object> object, Event event, int line) {
    Map<String, @Nullable Object> metadata = Defaults.members(object.get("metadata"));
    if ((metadata.get("name") instanceof String name && !name.isEmpty())
        || metadata.get("name") instanceof Number
        || metadata.get("generateName") instanceof String) {
      receiver.object(kind, object, event, line);
    } else if (kind.kind().equals("Status") && "Failure".equals(object.get("status"))) {
      receiver.failure(line);
    } else if (object.get("items") instanceof List) {
      throw new BadSyntax(line, "this has items and no name, but its kind does not end in List");
    } else if (FileTypes.isBuiltIn(kind) || needsName(kind, object)) {
      FileTypes.requireExactSpelling(kind, line);
      throw new BadSyntax(line, "this " + kind.kind() + " has no metadata.name");
    } else {
      receiver.configuration(object, line);
    }
  }

  /** Tools' own files have a spec too, as has OpenShift Insights' digest of an operator. */
  private static boolean needsName(ResourceKind kind, Map<String, @Nullable Object> object) {
    return object.containsKey("spec")
        && !kind.group().endsWith(".config.k8s.io")
        && !(kind.group().endsWith(".openshift.io") && object.containsKey("name"));
  }

  private static boolean isListKind(Map<String, @Nullable Object> object) {
    return object.get("kind") instanceof String kind
        && (kind.endsWith("List") || kind.equalsIgnoreCase("list"));
  }
}

package dev.plimsoll.spi.lister;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An object that a caller has in hand, and that the cluster need not have. Making one never fails:
 * if it cannot be understood, each question that it is given to says why. Immutable.
 *
 * <pre>{@code
 * GivenObject pod = GivenObject.of(tree).inNamespace("shop");
 * Resolution<List<ObjectRef>> owners = plimsoll.given(pod).resolve(new OwnersOf(pod.ref()));
 * }</pre>
 *
 * <p>{@code KubernetesPlugin.objectOf} makes one from JSON or from a fabric8 object.
 */
public final class GivenObject {
  /** A tree that is any deeper is taken to contain itself. */
  private static final int DEEPEST = 250;

  private static final int SUFFIX_LETTERS = 5;

  private final Map<?, ?> tree;
  private final ObjectRef ref;
  private final Optional<String> problem;

  private GivenObject(Map<?, ?> tree, ObjectRef ref, Optional<String> problem) {
    this.tree = tree;
    this.ref = ref;
    this.problem = problem;
  }

  /**
   * Copies a tree of maps, lists, strings, numbers and booleans. If it has only a {@code
   * generateName}, it gets a name that ends in capitals, and so hides no object of the cluster.
   */
  public static GivenObject of(Map<String, ?> tree) {
    return readBy(() -> tree);
  }

  /**
   * Like {@link #of}, for a tree that has yet to be decoded. A {@link MalformedException} that the
   * decoder throws becomes the {@link #problem}.
   */
  public static GivenObject readBy(Supplier<? extends @Nullable Object> decoder) {
    try {
      if (!(decoder.get() instanceof Map<?, ?> decoded)) {
        throw new MalformedException("it is not a JSON object");
      }
      return named(copyOfMembers(decoded, 0));
    } catch (MalformedException e) {
      return new GivenObject(
          Map.of(), new ObjectRef("", "", "", "", ""), Optional.of(e.getMessage()));
    }
  }

  private static GivenObject named(Map<?, ?> tree) {
    Value object = Value.of(tree);
    Value metadata = object.get("metadata");
    String apiVersion = required(object.get("apiVersion"));
    String kind = required(object.get("kind"));
    String name = metadata.get("name").text();
    if (name.isEmpty()) {
      name = generated(metadata.get("generateName").text());
    }
    return new GivenObject(
        withMetadata(tree, "name", name),
        new ObjectRef(
            apiVersion, kind, metadata.get("namespace").text(), name, metadata.get("uid").text()),
        Optional.empty());
  }

  private static String required(Value field) {
    if (field.text().isEmpty()) {
      throw field.malformed("is missing");
    }
    return field.text();
  }

  private static String generated(String prefix) {
    if (prefix.isEmpty()) {
      throw new MalformedException("metadata has neither a name nor a generateName");
    }
    StringBuilder name = new StringBuilder(prefix);
    for (int i = 0; i < SUFFIX_LETTERS; i++) {
      name.append((char) ThreadLocalRandom.current().nextInt('A', 'Z' + 1));
    }
    return name.toString();
  }

  private static Map<?, ?> withMetadata(Map<?, ?> tree, String key, String value) {
    Map<Object, Object> metadata = new HashMap<>((Map<?, ?>) requireNonNull(tree.get("metadata")));
    metadata.put(key, value);
    Map<Object, Object> changed = new HashMap<>(tree);
    changed.put("metadata", Map.copyOf(metadata));
    return Map.copyOf(changed);
  }

  private static Map<?, ?> copyOfMembers(Map<?, ?> object, int depth) {
    Map<String, Object> members = new HashMap<>();
    object.forEach(
        (name, member) -> {
          if (member != null) {
            members.put(String.valueOf(name), copyOf(member, depth + 1));
          }
        });
    return Map.copyOf(members);
  }

  private static Object copyOf(Object json, int depth) {
    if (json instanceof String || json instanceof Number || json instanceof Boolean) {
      return json;
    }
    if (depth > DEEPEST) {
      throw new MalformedException("it is nested too deeply");
    }
    if (json instanceof Map<?, ?> object) {
      return copyOfMembers(object, depth);
    }
    if (json instanceof List<?> array) {
      return array.stream().filter(Objects::nonNull).map(one -> copyOf(one, depth + 1)).toList();
    }
    throw new MalformedException("it holds a " + json.getClass().getName() + ", which is not JSON");
  }

  /**
   * Returns a copy in this namespace, unless it names one itself. An admission request has the
   * namespace beside the object.
   */
  public GivenObject inNamespace(@Nullable String namespace) {
    if (namespace == null || problem.isPresent() || !ref.namespace().isEmpty()) {
      return this;
    }
    return new GivenObject(
        withMetadata(tree, "namespace", namespace),
        new ObjectRef(ref.apiVersion(), ref.kind(), namespace, ref.name(), ref.uid()),
        problem);
  }

  /** Returns the reference by which to ask about it. */
  public ObjectRef ref() {
    return ref;
  }

  /** Returns its JSON, which is empty if it has a problem. */
  public Value json() {
    return Value.of(tree);
  }

  /** Returns why it is no object. Its other fields are checked by whoever reads them. */
  public Optional<String> problem() {
    return problem;
  }

  /** Leaves out the fields, which could be a Secret's. */
  @Override
  public String toString() {
    return problem.orElseGet(ref::toString);
  }
}

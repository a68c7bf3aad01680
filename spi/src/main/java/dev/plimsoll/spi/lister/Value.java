package dev.plimsoll.spi.lister;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A place in a JSON tree, which may be missing; null counts as missing. Reading a missing value
 * gives an empty result. Reading one as the wrong type throws {@link MalformedException}. Reading a
 * member that was not declared throws {@link IllegalStateException}, whether or not it is there.
 */
public final class Value {
  private final @Nullable Object json;
  private final @Nullable Value parent;

  /** A member's name, or an element's index. */
  private final Object step;

  private final Projection declared;

  private Value(@Nullable Object json, @Nullable Value parent, Object step, Projection declared) {
    this.json = json;
    this.parent = parent;
    this.step = step;
    this.declared = declared;
  }

  /** Wraps a tree of maps with string keys, lists, strings, numbers and booleans. */
  public static Value of(@Nullable Object json) {
    return of(json, Projection.ALL);
  }

  /**
   * Wraps a tree that holds only the declared fields, so that no other can be taken for missing.
   */
  public static Value of(@Nullable Object json, Projection declared) {
    return new Value(json, null, "", declared);
  }

  /** Returns whether there is a value here. */
  public boolean isPresent() {
    return json != null;
  }

  /** Returns the tree as it was wrapped. */
  public Optional<Object> json() {
    return Optional.ofNullable(json);
  }

  /** Returns a member of this object. */
  public Value get(String name) {
    return member(name, object().get(name));
  }

  private Value member(String name, @Nullable Object member) {
    Projection within = declared.member(name);
    if (within == null) {
      throw undeclared(name);
    }
    return new Value(member, this, name, within);
  }

  private IllegalStateException undeclared(String path) {
    return new IllegalStateException(
        new Value(null, this, path, Projection.NONE)
            + " was read but not declared; get the object from a lister whose Projection has it");
  }

  /** Returns what a dotted path leads to. */
  public Value at(String path) {
    Value reached = this;
    int start = 0;
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', start)) {
      String name = path.substring(start, dot);
      Projection within = reached.declared.member(name);
      if (within == null) {
        throw undeclared(path);
      }
      reached = new Value(reached.object().get(name), reached, name, within);
      start = dot + 1;
    }
    return reached.get(path.substring(start));
  }

  /** Returns this object's declared members, sorted by name. */
  public Map<String, Value> members() {
    Map<String, Value> members = new TreeMap<>();
    object()
        .forEach(
            (name, member) -> {
              if (member != null && declared.member(name.toString()) != null) {
                members.put(name.toString(), member(name.toString(), member));
              }
            });
    return members;
  }

  /** Returns this object's members as text, as labels are. */
  public Map<String, String> textMembers() {
    Map<String, String> texts = new TreeMap<>();
    object()
        .forEach(
            (name, member) ->
                member(name.toString(), member)
                    .scalar()
                    .ifPresent(text -> texts.put(name.toString(), text)));
    return texts;
  }

  /** Returns this array's elements. */
  public List<Value> elements() {
    List<?> list = json == null ? List.of() : as(List.class, "a list");
    Value[] elements = new Value[list.size()];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = new Value(list.get(i), this, i, declared);
    }
    return List.of(elements);
  }

  /** Returns this string, or the empty one if it is missing, as the API server reads it. */
  public String text() {
    return json == null ? "" : as(String.class, "a string");
  }

  /** Returns this string, number or boolean as text, for fields that people leave unquoted. */
  public Optional<String> scalar() {
    if (json instanceof String text) {
      return Optional.of(text);
    }
    if (json instanceof Map || json instanceof List) {
      throw malformed("is not a string");
    }
    return json().map(Object::toString);
  }

  /** Returns this whole number. */
  public OptionalLong integer() {
    if (json == null) {
      return OptionalLong.empty();
    }
    if (json instanceof Integer || json instanceof Long) {
      return OptionalLong.of(((Number) json).longValue());
    }
    try {
      return OptionalLong.of(
          new BigDecimal(as(Number.class, "a whole number").toString()).longValueExact());
    } catch (ArithmeticException | NumberFormatException e) {
      throw malformed("is not a whole number");
    }
  }

  /** Returns this boolean, or false if it is missing. */
  public boolean isTrue() {
    return json != null && as(Boolean.class, "true or false");
  }

  /** Returns the exception that says what is wrong here, given words such as "is negative". */
  public MalformedException malformed(String problem) {
    return new MalformedException((this + " " + problem).strip());
  }

  private Map<?, ?> object() {
    return json == null ? Map.of() : as(Map.class, "an object");
  }

  private <T> T as(Class<T> type, String what) {
    if (!type.isInstance(json)) {
      throw malformed("is not " + what);
    }
    return type.cast(json);
  }

  /** Returns the path to here, and never the value. */
  @Override
  public String toString() {
    String before = parent == null ? "" : parent.toString();
    if (step instanceof Integer) {
      return before + "[" + step + "]";
    }
    return before.isEmpty() ? step.toString() : before + "." + step;
  }
}

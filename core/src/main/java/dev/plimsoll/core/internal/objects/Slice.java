package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.Map;
import java.util.Optional;

/**
 * Some of a type's objects, as a list's namespace and field selector pick them.
 *
 * @param namespace empty for any
 * @param fieldSelector the text that each of these dotted paths must have
 */
record Slice(String namespace, Map<String, String> fieldSelector) {
  private static final String NAME = "metadata.name";

  static Slice ofNamespace(String namespace) {
    return new Slice(namespace, Map.of());
  }

  static Slice ofName(String namespace, String name) {
    return new Slice(namespace, Map.of(NAME, name));
  }

  static Slice ofNode(String node) {
    return new Slice("", Map.of("spec.nodeName", node));
  }

  Optional<String> name() {
    return Optional.ofNullable(fieldSelector.get(NAME));
  }

  Slice inAnyNamespace() {
    return new Slice("", fieldSelector);
  }

  /** Returns the fields that {@link #filter} reads. */
  Projection fields() {
    return Projection.of(fieldSelector.keySet().toArray(String[]::new));
  }

  /** Returns a sink that drops every other object, since a source is free to report them. */
  ListerSink filter(ListerSink sink) {
    return new ListerSink() {
      @Override
      public Relist relist() {
        return filter(sink.relist());
      }

      @Override
      public void put(Value object) {
        if (matches(object)) {
          sink.put(object);
        }
      }

      @Override
      public void delete(String inNamespace, String ofName) {
        sink.delete(inNamespace, ofName);
      }

      @Override
      public void caughtUp() {
        sink.caughtUp();
      }

      @Override
      public void behind(String why) {
        sink.behind(why);
      }

      @Override
      public void failed(PlimsollException cause) {
        sink.failed(cause);
      }
    };
  }

  private ListerSink.Relist filter(ListerSink.Relist relist) {
    return new ListerSink.Relist() {
      @Override
      public void add(Value object) {
        if (matches(object)) {
          relist.add(object);
        }
      }

      @Override
      public void add(Value object, Origin origin) {
        if (matches(object)) {
          relist.add(object, origin);
        }
      }

      @Override
      public void commit() {
        relist.commit();
      }
    };
  }

  private boolean matches(Value object) {
    return fieldSelector.entrySet().stream()
            .allMatch(term -> has(object, term.getKey(), term.getValue()))
        && (namespace.isEmpty() || has(object, "metadata.namespace", namespace));
  }

  private static boolean has(Value object, String path, String text) {
    return object.at(path).scalar().orElse("").equals(text);
  }
}

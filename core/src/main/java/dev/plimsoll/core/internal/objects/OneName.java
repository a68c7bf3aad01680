package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;

/**
 * The objects of a type that have one name.
 *
 * @param namespace empty for any
 */
record OneName(ResourceKind kind, String namespace, String name) {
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
    return object.at("metadata.name").scalar().orElse("").equals(name)
        && (namespace.isEmpty()
            || object.at("metadata.namespace").scalar().orElse("").equals(namespace));
  }
}

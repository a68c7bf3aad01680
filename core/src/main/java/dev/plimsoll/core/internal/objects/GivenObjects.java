package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.util.List;

/** Objects that a caller gives, as a source that has no thread and nothing to close. */
public record GivenObjects(List<Value> objects) implements ListerSource {
  @Override
  public List<ResourceType> types() {
    return List.of();
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    ListerSink.Relist relist = sink.relist();
    for (Value object : objects) {
      if (ResourceKind.parse(object.get("apiVersion").text(), object.get("kind").text())
          .anyVersion()
          .equals(kind.anyVersion())) {
        relist.add(object);
      }
    }
    relist.commit();
    return () -> {};
  }
}

package dev.plimsoll.core;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A plugin whose one source hands its sinks to the test. */
class FakeCluster implements Plugin, ListerProvider, ListerSource {
  static final ResourceKind POD = ResourceKind.of("", "Pod");

  final List<ListerSink> sinks = new CopyOnWriteArrayList<>();
  final AtomicInteger open = new AtomicInteger();
  final List<Value> initial = new CopyOnWriteArrayList<>();

  static Value pod(String name, String uid, Map<String, String> labels, Map<String, ?> spec) {
    return Value.of(
        Map.of(
            "metadata",
            Map.of("namespace", "ns", "name", name, "uid", uid, "labels", labels),
            "spec",
            spec));
  }

  @Override
  public String name() {
    return "fake";
  }

  @Override
  public List<ListerProvider> listers() {
    return List.of(this);
  }

  @Override
  public Optional<ListerSource> source(Settings settings) {
    return Optional.of(this);
  }

  @Override
  public List<ResourceType> types() {
    return List.of();
  }

  /** Lists pods at once, and never answers for any other kind. */
  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    sinks.add(sink);
    open.incrementAndGet();
    if (kind.equals(POD)) {
      relist(sink, initial);
    }
    return open::decrementAndGet;
  }

  static void relist(ListerSink sink, Collection<Value> objects) {
    ListerSink.Relist relist = sink.relist();
    objects.forEach(relist::add);
    relist.commit();
  }
}

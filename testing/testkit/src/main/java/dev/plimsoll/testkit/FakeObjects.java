package dev.plimsoll.testkit;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/*
 * A fake cluster's objects of one type. Whoever changes one tells the sinks, under this monitor, so
 * they hear of changes in order. Each type has its own, so a listener may start another's watch.
 */
final class FakeObjects {
  private final Supplier<Optional<PlimsollException>> failure;
  private final Map<List<String>, Value> objects = new LinkedHashMap<>();
  private final List<ListerSink> sinks = new CopyOnWriteArrayList<>();

  FakeObjects(Supplier<Optional<PlimsollException>> failure) {
    this.failure = failure;
  }

  synchronized void put(String namespace, String name, Value object) {
    objects.put(List.of(namespace, name), object);
    tell(sink -> sink.put(object));
  }

  synchronized void delete(String namespace, String name) {
    if (objects.remove(List.of(namespace, name)) != null) {
      tell(sink -> sink.delete(namespace, name));
    }
  }

  synchronized void replaceAll(UnaryOperator<Value> edit) {
    objects.replaceAll((name, object) -> edit.apply(object));
    relist();
  }

  synchronized Subscription watch(ListerSink sink) {
    sinks.add(sink);
    list(sink);
    return () -> sinks.remove(sink);
  }

  synchronized void relist() {
    sinks.forEach(this::list);
  }

  int watches() {
    return sinks.size();
  }

  private void tell(Consumer<ListerSink> change) {
    if (failure.get().isEmpty()) {
      sinks.forEach(change);
    }
  }

  private void list(ListerSink sink) {
    failure
        .get()
        .ifPresentOrElse(
            sink::failed,
            () -> {
              ListerSink.Relist relist = sink.relist();
              objects.values().forEach(relist::add);
              relist.commit();
            });
  }
}

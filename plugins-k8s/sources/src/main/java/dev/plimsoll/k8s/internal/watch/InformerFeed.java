package dev.plimsoll.k8s.internal.watch;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static dev.plimsoll.spi.PlimsollException.Code.UNAVAILABLE;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/*
 * Reports one type from a host's informer, with no request.
 *
 * The informer's thread only notes which names have changed. Ours takes those names and reports what
 * the informer's store has under them by then. So the host's other handlers never wait for us, and
 * the backlog is bounded by the number of objects, at the price of the states in between.
 */
final class InformerFeed<T extends HasMetadata> implements ResourceEventHandler<T> {
  /** How often it looks whether the informer is still watching. */
  private static final long LOOK_MILLIS = 200;

  /** An informer tells its scope only in its description, which has its path. */
  private static final Pattern NAMESPACED = Pattern.compile("(?:^|/)namespaces/([^/]+)/");

  private record Name(String key, String namespace, String name) {}

  private final SharedInformer shared;
  private final SharedIndexInformer<T> informer;
  private final Optional<String> namespace;
  private final ListerSink sink;
  private Set<Name> changed = new LinkedHashSet<>();

  /** A new handler hears of every object again, and these need no second conversion. */
  private Set<T> justListed = Collections.newSetFromMap(new IdentityHashMap<>());

  InformerFeed(
      SharedInformer shared,
      SharedIndexInformer<T> informer,
      Optional<String> namespace,
      ListerSink sink) {
    this.shared = shared;
    this.informer = informer;
    this.namespace = namespace;
    this.sink = sink;
  }

  /** Reports until it is interrupted, or the informer stops. */
  void run() {
    requireScope();
    while (!informer.hasSynced()) {
      requireNotStopped();
      sink.behind(describe(informer.isRunning() ? "has not synced" : "has not been started"));
      Threads.sleep(Duration.ofMillis(LOOK_MILLIS / 10));
    }
    requireNotStopped();
    informer.addEventHandler(this);
    try {
      list();
      while (true) {
        report(take());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      informer.removeEventHandler(this);
    }
  }

  private void requireScope() {
    Matcher confined = NAMESPACED.matcher(informer.toString());
    if (confined.find() && !namespace.equals(Optional.of(confined.group(1)))) {
      throw new PlimsollException(
          INVALID_SETTINGS,
          describe(
              "has only namespace %s; make it with inAnyNamespace(), or set kubernetes.namespace to that"
                  .formatted(confined.group(1))));
    }
  }

  private void requireNotStopped() {
    if (informer.stopped().toCompletableFuture().isDone()) {
      throw new PlimsollException(UNAVAILABLE, describe("has stopped"));
    }
  }

  private String describe(String state) {
    return "the host's informer of " + shared.kind() + " " + state;
  }

  private void list() {
    ListerSink.Relist relist = sink.relist();
    for (T object : informer.getStore().list()) {
      if (isWanted(object)) {
        relist.add(treeOf(object));
        justListed.add(object);
      }
    }
    relist.commit();
  }

  private void report(Set<Name> names) {
    for (Name name : names) {
      T object = informer.getStore().getByKey(name.key);
      if (object == null) {
        sink.delete(name.namespace, name.name);
      } else if (!justListed.contains(object)) {
        sink.put(treeOf(object));
      }
    }
    justListed = Set.of();
    requireNotStopped();
    if (informer.isWatching()) {
      sink.caughtUp();
    } else {
      sink.behind(describe("is not watching"));
    }
  }

  private Value treeOf(T object) {
    return Value.of(shared.serialization().convertValue(object, Map.class));
  }

  private boolean isWanted(T object) {
    String own = namespaceOf(object);
    return own.isEmpty() || namespace.map(own::equals).orElse(true);
  }

  private static String namespaceOf(HasMetadata object) {
    return requireNonNullElse(object.getMetadata().getNamespace(), "");
  }

  private synchronized Set<Name> take() throws InterruptedException {
    long end = System.nanoTime() + MILLISECONDS.toNanos(LOOK_MILLIS);
    while (changed.isEmpty() && end - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Set<Name> taken = changed;
    changed = new LinkedHashSet<>();
    return taken;
  }

  @Override
  public synchronized void onAdd(T object) {
    if (isWanted(object)) {
      changed.add(
          new Name(
              informer.getStore().getKey(object),
              namespaceOf(object),
              object.getMetadata().getName()));
      notifyAll();
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A resync gives the same instance twice.
  public void onUpdate(T before, T after) {
    if (before != after) {
      onAdd(after);
    }
  }

  @Override
  public void onDelete(T object, boolean finalStateUnknown) {
    onAdd(object);
  }
}

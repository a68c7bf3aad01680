package dev.plimsoll.k8s.internal.preview;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** One object of the files, with its JSON as the file has it. */
record Manifest(Value json, Optional<Origin> origin) {
  /** Reads a kind's objects from a source that reports them once, and waits for that. */
  static List<Manifest> readAll(ListerSource files, ResourceKind kind) {
    Reader reader = new Reader();
    try (Subscription reading = files.watch(kind, Projection.ALL, reader)) {
      return reader.done.get();
    } catch (ExecutionException e) {
      throw Threads.failureOf("kubernetes", requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  String namespace() {
    return json.at("metadata.namespace").text();
  }

  String name() {
    return json.at("metadata.name").scalar().orElse("");
  }

  void addTo(ListerSink.Relist relist) {
    origin.ifPresentOrElse(place -> relist.add(json, place), () -> relist.add(json));
  }

  private static final class Reader implements ListerSink, ListerSink.Relist {
    final CompletableFuture<List<Manifest>> done = new CompletableFuture<>();
    private final Map<List<String>, Manifest> byName = new LinkedHashMap<>();

    @Override
    public Relist relist() {
      return this;
    }

    @Override
    public void add(Value object) {
      add(new Manifest(object, Optional.empty()));
    }

    @Override
    public void add(Value object, Origin origin) {
      add(new Manifest(object, Optional.of(origin)));
    }

    private void add(Manifest manifest) {
      byName.put(List.of(manifest.namespace(), manifest.name()), manifest);
    }

    @Override
    public void commit() {
      done.complete(List.copyOf(byName.values()));
    }

    @Override
    public void failed(PlimsollException cause) {
      done.completeExceptionally(cause);
    }

    @Override
    public void put(Value object) {}

    @Override
    public void delete(String namespace, String name) {}

    @Override
    public void behind(String why) {}
  }
}

package dev.plimsoll.core.internal.guard;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.KeySource;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StoreFacts;

/** Passes on what a source reports, and guards the key sources that it hands over. */
record GuardedSink(Guard guard, StorageSink sink) implements StorageSink {
  @Override
  public void keySource(String name, KeySource source) {
    sink.keySource(
        name,
        () -> {
          try {
            return guard.call("list its keys", source::currentKeys);
          } catch (PlimsollException e) {
            // Being told to stop is no failure.
            throw e.getCause() instanceof InterruptedException stopped ? stopped : e;
          }
        });
  }

  @Override
  public void put(byte[] key, int valueBytes, long revision) {
    sink.put(key, valueBytes, revision);
  }

  @Override
  public void delete(byte[] key, long revision) {
    sink.delete(key, revision);
  }

  @Override
  public void apply(ChangeBatch batch) {
    sink.apply(batch);
  }

  @Override
  public void reconcile(KeySet keys) {
    sink.reconcile(keys);
  }

  @Override
  public Reload reload() {
    return sink.reload();
  }

  @Override
  public Reload replay() {
    return sink.replay();
  }

  @Override
  public void caughtUp(long revision) {
    sink.caughtUp(revision);
  }

  @Override
  public void behind(String why) {
    sink.behind(requireNonNull(why, "why"));
  }

  @Override
  public void failed(PlimsollException cause) {
    sink.failed(cause);
  }

  @Override
  public void describe(StoreFacts facts) {
    sink.describe(requireNonNull(facts, "facts"));
  }
}

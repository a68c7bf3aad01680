package dev.plimsoll.benchmarks.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.watch.WatchEvent;
import io.etcd.jetcd.watch.WatchResponse;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * kube-apiserver's design: one lock, a map from each key to its size and revision, and statistics
 * that walk the map. As there, it holds one resource, so it need not classify keys. It is given
 * what Java can give it: an entry is changed in place, and a batch takes the lock once.
 */
final class LockedMap implements Sizes {
  private static final class Entry {
    int valueBytes;
    long revision;
  }

  private final Map<String, Entry> entries = new HashMap<>();

  @Override
  public synchronized void put(byte[] key, int valueBytes, long revision) {
    update(key, valueBytes, revision);
  }

  @Override
  public synchronized void putAll(
      byte[][] keys, int[] valueBytes, int from, int count, long revision) {
    for (int i = 0; i < count; i++) {
      update(keys[from + i], valueBytes[from + i], revision + i);
    }
  }

  private void update(byte[] key, int valueBytes, long revision) {
    Entry entry = entries.computeIfAbsent(new String(key, UTF_8), absent -> new Entry());
    if (revision > entry.revision) {
      entry.valueBytes = valueBytes;
      entry.revision = revision;
    }
  }

  @Override
  public synchronized void delete(byte[] key, long revision) {
    entries.computeIfPresent(
        new String(key, UTF_8), (name, entry) -> revision > entry.revision ? null : entry);
  }

  /** These are the steps by which jetcd hands a response to its listener. */
  @Override
  public void receive(InputStream response) {
    List<WatchEvent> events =
        new WatchResponse(WatchGrpc.getWatchMethod().parseResponse(response), ByteSequence.EMPTY)
            .getEvents();
    synchronized (this) {
      for (WatchEvent event : events) {
        KeyValue put = event.getKeyValue();
        update(put.getKey().getBytes(), put.getValue().size(), put.getModRevision());
      }
    }
  }

  @Override
  public synchronized long averageBytes() {
    long sum = 0;
    for (Entry entry : entries.values()) {
      sum += entry.valueBytes;
    }
    return entries.isEmpty() ? 0 : sum / entries.size();
  }
}

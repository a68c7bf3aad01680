package dev.plimsoll.benchmarks.ledger;

import java.io.IOException;
import java.io.InputStream;

/** What both subjects do. Keys come as bytes, as they do from etcd. */
interface Sizes extends AutoCloseable {
  void put(byte[] key, int valueBytes, long revision);

  /** Puts a span of keys, at revisions that count up from the one given. */
  void putAll(byte[][] keys, int[] valueBytes, int from, int count, long revision);

  /** Deletes a key, in a watch that has reported all that came before. */
  void delete(byte[] key, long revision);

  /** Decodes a watch response of puts, and applies it. */
  void receive(InputStream response) throws IOException;

  long averageBytes();

  @Override
  default void close() {}
}

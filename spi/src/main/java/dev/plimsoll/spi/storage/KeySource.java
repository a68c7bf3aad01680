package dev.plimsoll.spi.storage;

/** Knows which keys exist, typically from a cache that the host keeps anyway. */
@FunctionalInterface
public interface KeySource {
  /**
   * Returns the current keys. It runs on a background thread with no lock held, and should end when
   * interrupted.
   *
   * @throws Exception if they cannot be had; nothing is dropped, and it is asked again later
   */
  KeySet currentKeys() throws Exception;
}

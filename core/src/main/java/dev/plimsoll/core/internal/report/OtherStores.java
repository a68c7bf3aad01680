package dev.plimsoll.core.internal.report;

import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.spi.storage.StorageReader;
import java.util.Map;

/** Opens a store other than the host's own, such as a snapshot. */
@FunctionalInterface
public interface OtherStores {
  /** Returns the store once it has been read. It stays open until its owner is closed. */
  StorageReader open(Map<String, String> settings, Lifecycle owner);
}

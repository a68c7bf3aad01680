package dev.plimsoll.spi.storage;

import java.util.OptionalLong;

/** What a group of keys takes up, at one instant. Core implements it; methods may be added. */
public interface Usage {
  /** Returns the number of keys that exist. */
  long objects();

  /** Returns how many of those are known only from a {@link KeySet}, and so have no size. */
  long unsizedObjects();

  /** Returns the bytes of the keys themselves. */
  long keyBytes();

  /** Returns the bytes of the current values whose size is known. */
  long valueBytes();

  /** Returns the bytes of superseded and deleted values not yet compacted, where they are known. */
  OptionalLong historyBytes();

  /** Returns the mean size of the values whose size is known, rounded down; 0 if there are none. */
  default long averageBytes() {
    long sized = objects() - unsizedObjects();
    return sized == 0 ? 0 : valueBytes() / sized;
  }

  /** Returns keys, values and known history together: what "largest" is measured by. */
  default long totalBytes() {
    return keyBytes() + valueBytes() + historyBytes().orElse(0);
  }
}

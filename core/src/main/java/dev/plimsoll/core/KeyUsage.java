package dev.plimsoll.core;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;

/** What one key takes up. Core implements it; methods may be added. */
public interface KeyUsage {
  /** Returns a copy of the key, which need not be text. */
  byte[] key();

  /** Returns what the key belongs to. */
  KeyPlace place();

  /** Returns its figures; {@link Usage#objects} is 0 if only its history is left. */
  Usage usage();
}

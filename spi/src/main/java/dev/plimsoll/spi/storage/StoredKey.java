package dev.plimsoll.spi.storage;

import java.util.OptionalLong;

/** What one key takes up. Core implements it; methods may be added. */
public interface StoredKey {
  /** Returns a copy of the key, which need not be text. */
  byte[] key();

  /** Returns what the key belongs to. */
  KeyPlace place();

  /** Returns its figures; {@link Usage#objects} is 0 if only its history is left. */
  Usage usage();

  /** Returns the revision at which its value was written, if it has one whose size is known. */
  OptionalLong revision();
}

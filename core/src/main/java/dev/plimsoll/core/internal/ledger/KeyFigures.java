package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.spi.storage.Usage;
import java.util.OptionalLong;

/** One key's figures, copied out of the ledger. */
final class KeyFigures implements StoredKey {
  private final byte[] bytes;
  private final KeyPlace place;
  private final Usage usage;
  private final long revision;

  /** The revision is 0 if it is not known. */
  KeyFigures(byte[] bytes, KeyPlace place, Usage usage, long revision) {
    this.revision = revision;
    this.bytes = bytes;
    this.place = place;
    this.usage = usage;
  }

  byte[] bytes() {
    return bytes;
  }

  @Override
  public byte[] key() {
    return bytes.clone();
  }

  @Override
  public KeyPlace place() {
    return place;
  }

  @Override
  public Usage usage() {
    return usage;
  }

  @Override
  public OptionalLong revision() {
    return revision == 0 ? OptionalLong.empty() : OptionalLong.of(revision);
  }
}

package dev.plimsoll.spi.storage;

import dev.plimsoll.spi.lister.Value;
import java.util.Map;

/**
 * What a store holds under one key, decoded as far as was asked. It is valid only during the call
 * that it is passed to. Methods may be added, with defaults.
 */
public interface StoredValue {
  /** Whether a value could be read. More forms may be added. */
  enum Form {
    /** It is an object, and was decoded. */
    OBJECT,
    /** It is encrypted at rest, so only its size is known. */
    ENCRYPTED,
    /** It is damaged, or in no format that the source knows. */
    UNDECODABLE
  }

  /** Returns the key, which must not be changed. */
  byte[] key();

  /** Returns what the key belongs to. */
  KeyPlace place();

  /** Returns the size of the value as it is stored. */
  int valueBytes();

  /** Returns whether the value could be read. */
  Form form();

  /**
   * Returns the fields that were asked for, as the API server's JSON has them. It is missing unless
   * the form is {@link Form#OBJECT}.
   */
  Value object();

  /**
   * Returns where an object's bytes lie: under each top-level field such as {@code spec}, and under
   * {@code metadata.managedFields}, {@code metadata.annotations} and {@code metadata.labels}, which
   * {@code metadata} then leaves out. What the sum falls short of {@link #valueBytes} is framing.
   */
  Map<String, Integer> fieldBytes();
}

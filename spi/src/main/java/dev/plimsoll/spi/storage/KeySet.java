package dev.plimsoll.spi.storage;

import java.util.Collection;
import java.util.List;

/**
 * All the keys under one prefix at one revision. The factory says whether keys carry the prefix,
 * because that cannot be guessed: a relative key may itself begin with it.
 */
public final class KeySet {
  private final String prefix;
  private final long revision;
  private final List<String> keys;

  private KeySet(String prefix, long revision, List<String> keys) {
    this.prefix = prefix;
    this.revision = revision;
    this.keys = keys;
  }

  /**
   * Returns a set of keys that each begin with the prefix, such as {@code /registry/pods/}. The
   * empty prefix covers the whole store.
   *
   * @throws IllegalArgumentException if one does not
   */
  public static KeySet absolute(String prefix, long revision, Collection<String> keys) {
    for (String key : keys) {
      if (!key.startsWith(prefix)) {
        throw new IllegalArgumentException(
            key
                + " is not under "
                + prefix
                + "; use KeySet.relative for keys without their prefix");
      }
    }
    return new KeySet(prefix, revision, List.copyOf(keys));
  }

  /** Returns a set of keys that each lack the prefix, which is put before them as it is. */
  public static KeySet relative(String prefix, long revision, Collection<String> keys) {
    return new KeySet(prefix, revision, keys.stream().map(prefix::concat).toList());
  }

  /** Returns the prefix of all the keys that this set speaks for. */
  public String prefix() {
    return prefix;
  }

  /** Returns the revision at which exactly these keys existed. */
  public long revision() {
    return revision;
  }

  /** Returns the keys, each with its prefix. */
  public List<String> keys() {
    return keys;
  }
}

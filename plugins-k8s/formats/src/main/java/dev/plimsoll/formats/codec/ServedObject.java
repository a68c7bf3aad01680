package dev.plimsoll.formats.codec;

import java.io.IOException;

/**
 * An object that the API server has sent, from which what it stores can be worked out: the same
 * bytes in an envelope, less the resource version. It is valid only during the call that it is
 * passed to.
 */
public interface ServedObject {
  /** Returns its namespace, or empty if it is cluster-scoped. */
  String namespace();

  /** Returns its name. */
  String name();

  /** Returns its resource version, which is etcd's revision of it if it is in etcd. */
  String resourceVersion();

  /** Returns the length of {@link #stored}, as a rule without building it. */
  int storedBytes();

  /** Returns the value that the API server would store for it, before any encryption. */
  Bytes stored() throws IOException;
}

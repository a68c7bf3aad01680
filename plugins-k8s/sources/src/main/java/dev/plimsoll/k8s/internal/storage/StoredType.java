package dev.plimsoll.k8s.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.formats.codec.BuiltIns;
import dev.plimsoll.formats.types.ApiType;

/**
 * A type whose objects are in the cluster's etcd.
 *
 * @param prefix what its keys begin with, under the API server's default {@code --etcd-prefix}
 */
record StoredType(ApiType served, String prefix) {
  static StoredType of(ApiType served) {
    return new StoredType(served, "/registry/" + BuiltIns.folderOf(served) + "/");
  }

  String name() {
    return served.name();
  }

  byte[] key(String namespace, String name) {
    return (prefix + (namespace.isEmpty() ? "" : namespace + "/") + name).getBytes(UTF_8);
  }
}

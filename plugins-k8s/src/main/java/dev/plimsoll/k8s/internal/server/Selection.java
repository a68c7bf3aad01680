package dev.plimsoll.k8s.internal.server;

import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Which of a type's objects are wanted.
 *
 * @param namespace is asked for late, since the answer may have to be read from a kubeconfig
 */
record Selection(ResourceKind kind, Supplier<Optional<String>> namespace, Optional<String> name) {

  /** Returns the path of a list or a watch, with the query that it needs besides. */
  String path(KnownType type, String query) {
    return KnownType.path(type, namespace.get())
        + "?"
        + query
        + name.map(text -> "metadata.name=" + text.replaceAll("[\\\\,=]", "\\\\$0"))
            .map(selector -> "&fieldSelector=" + KnownType.escape(selector))
            .orElse("");
  }
}

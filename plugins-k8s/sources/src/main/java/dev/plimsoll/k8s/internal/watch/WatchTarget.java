package dev.plimsoll.k8s.internal.watch;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Which of a type's objects are wanted.
 *
 * @param namespace is asked for late, since the answer may have to be read from a kubeconfig
 */
record WatchTarget(
    ResourceKind kind, Supplier<Optional<String>> namespace, Map<String, String> fieldSelector) {
  /** Returns the path of a list or a watch, with the query that it needs besides. */
  String path(ApiType type, String query) {
    String terms =
        fieldSelector.entrySet().stream()
            .map(term -> term.getKey() + "=" + term.getValue().replaceAll("[\\\\,=]", "\\\\$0"))
            .collect(joining(","));
    return ApiType.path(type, namespace.get())
        + "?"
        + query
        + (terms.isEmpty() ? "" : "&fieldSelector=" + ApiType.escape(terms));
  }
}

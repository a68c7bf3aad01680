package dev.plimsoll.formats.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One version of a type, as discovery or a definition describes it. */
public record ApiType(
    ResourceKind kind,
    String plural,
    boolean namespaced,
    boolean scalable,
    List<String> aliases,
    boolean watchable)
    implements ResourceType {
  /** Creates a type that can be watched, as every stored one can. */
  public ApiType(
      ResourceKind kind,
      String plural,
      boolean namespaced,
      boolean scalable,
      List<String> aliases) {
    this(kind, plural, namespaced, scalable, aliases, true);
  }

  /** Returns the same type under another group and version. */
  public ApiType as(ResourceKind other) {
    return new ApiType(other, plural, namespaced, scalable, aliases, watchable);
  }

  /** Returns the path of its objects, in one namespace if it has namespaces and one is given. */
  public static String path(ResourceType type, Optional<String> namespace) {
    return (type.kind().group().isEmpty() ? "/api/" : "/apis/")
        + type.kind().apiVersion()
        + namespace
            .filter(any -> type.namespaced())
            .map(name -> "/namespaces/" + escape(name))
            .orElse("")
        + "/"
        + type.plural();
  }

  /** Makes text safe as one segment of a path, or as a query's value. */
  public static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Indexes types by their kind, and the first version of each by its kind without a version. */
  public static Map<ResourceKind, ApiType> index(List<ApiType> types) {
    Map<ResourceKind, ApiType> byKind = new HashMap<>();
    for (ApiType type : types) {
      byKind.putIfAbsent(type.kind, type);
      byKind.putIfAbsent(type.kind.anyVersion(), type);
    }
    return byKind;
  }
}

package dev.plimsoll.formats.types;

import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import java.util.List;

/** One version of a type. */
public record ApiType(
    ResourceKind kind, String plural, boolean namespaced, boolean scalable, List<String> aliases)
    implements ResourceType {

  /** Returns the same type under another group and version. */
  public ApiType as(ResourceKind other) {
    return new ApiType(other, plural, namespaced, scalable, aliases);
  }
}

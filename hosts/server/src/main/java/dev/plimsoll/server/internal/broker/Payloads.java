package dev.plimsoll.server.internal.broker;

import com.google.common.base.CaseFormat;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.protobuf.ByteString;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.render.Json;
import dev.plimsoll.server.internal.wire.Wire;
import dev.plimsoll.spi.feed.Metadata;
import java.util.Map;
import java.util.TreeMap;

/**
 * Encodes events. A state is serialised once for all its subscribers: protobuf messages join end to
 * end, so only the reason that goes before it differs between them.
 */
final class Payloads {
  // Weak keys are compared by identity, which is what subscribers share.
  private final LoadingCache<Metadata, ByteString> states =
      CacheBuilder.newBuilder()
          .weakKeys()
          .maximumSize(2_000)
          .build(CacheLoader.from(Payloads::state));

  static String reason(MetadataFeed.Change change) {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, change.name());
  }

  ByteString encode(MetadataFeed.Event event) {
    ByteString rest =
        event.change() == MetadataFeed.Change.DELETE
            ? identity(event.object()).build().toByteString()
            : states.getUnchecked(event.object());
    return Wire.Event.newBuilder()
        .setReason(reason(event.change()))
        .build()
        .toByteString()
        .concat(rest);
  }

  private static Wire.Event.Builder identity(Metadata object) {
    return Wire.Event.newBuilder().setUid(object.ref().uid()).setKind(object.ref().kind());
  }

  /** Keys are sorted and empty ones left out, as Go writes them. */
  private static ByteString state(Metadata object) {
    Map<String, Object> meta =
        new TreeMap<>(
            Map.of(
                "generateName",
                object.generateName(),
                "labels",
                new TreeMap<>(object.labels()),
                "name",
                object.ref().name(),
                "namespace",
                object.ref().namespace(),
                "uid",
                object.ref().uid()));
    meta.values().removeIf(value -> value.equals("") || value.equals(Map.of()));
    Wire.Event.Builder event = identity(object).setMeta(Json.of(meta));
    object.status().ifPresent(status -> event.setStatus(Json.of(new TreeMap<>(status))));
    object
        .references()
        .forEach(
            (kind, uids) ->
                event
                    .getRefsBuilder()
                    .putResources(kind, Wire.ListOfStrings.newBuilder().addAllList(uids).build()));
    return event.build().toByteString();
  }
}

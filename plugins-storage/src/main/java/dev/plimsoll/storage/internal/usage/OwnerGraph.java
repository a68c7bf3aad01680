package dev.plimsoll.storage.internal.usage;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.OwnerWalk;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Who owns whom among the stored objects, by UID. Not thread-safe. */
final class OwnerGraph {
  static final Projection FIELDS = Projection.of("metadata.uid", "metadata.ownerReferences");

  private final Map<String, ObjectRef> ownerByUid = new HashMap<>();
  private final Set<String> clusterScoped = new HashSet<>();
  private final Interner<ObjectRef> references = Interners.newStrongInterner();

  /** Notes an object, and returns its controller or, if it has none, its first owner. */
  Optional<ObjectRef> add(Value object, String namespace) {
    String uid = object.at("metadata.uid").text();
    List<Value> listed = object.at("metadata.ownerReferences").elements();
    Optional<ObjectRef> owner =
        listed.stream()
            .filter(reference -> reference.get("controller").isTrue())
            .findFirst()
            .or(() -> listed.stream().findFirst())
            .map(
                reference ->
                    new ObjectRef(
                        reference.get("apiVersion").text(),
                        reference.get("kind").text(),
                        namespace,
                        reference.get("name").text(),
                        reference.get("uid").text()))
            .map(references::intern);
    owner.ifPresent(found -> ownerByUid.put(uid, found));
    if (namespace.isEmpty()) {
      clusterScoped.add(uid);
    }
    return owner;
  }

  /** Follows the owners upwards, until one has none, is not stored, or has been seen before. */
  ObjectRef topmost(ObjectRef start) {
    OwnerWalk<ObjectRef> walk =
        OwnerWalk.from(
            start, ref -> Optional.ofNullable(ownerByUid.get(ref.uid())), ObjectRef::uid);
    ObjectRef top = walk.again().or(walk::top).orElse(start);
    return clusterScoped.contains(top.uid())
        ? new ObjectRef(top.apiVersion(), top.kind(), "", top.name(), top.uid())
        : top;
  }
}

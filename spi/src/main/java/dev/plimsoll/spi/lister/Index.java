package dev.plimsoll.spi.lister;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A way to look objects up. A lister builds it on first use and keeps it current from then on, so
 * make each a constant. It must be a pure function of declared fields; an object for which it
 * throws {@link MalformedException} is under no key. While there is an object for which it throws
 * anything else, look-ups in it fail.
 *
 * @param <K> the type of its keys, which need {@code equals} and {@code hashCode}
 */
@FunctionalInterface
public interface Index<K> {
  /** By the UID of each owner. */
  Index<String> OWNER_UID =
      object -> {
        List<String> uids = new ArrayList<>(1);
        for (Owner owner : object.owners()) {
          uids.add(owner.ref().uid());
        }
        return uids;
      };

  /**
   * By {@code spec.nodeName}, which must be declared. An unscheduled pod is under the empty name.
   */
  Index<String> NODE = object -> List.of(object.field("spec.nodeName").scalar().orElse(""));

  /** Returns the keys that an object is found under. */
  Collection<K> keys(KubeObject object);
}

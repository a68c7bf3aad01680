package dev.plimsoll.spi.feed;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import java.util.Collection;
import java.util.List;

/** How objects of one kind relate to pods. Its methods must be quick, and use only its inputs. */
public interface PodRelation {
  /** Returns the objects of this kind that matter to a pod. It runs on the feed's one thread. */
  List<Metadata> relatedTo(KubeObject pod);

  /** Returns the listers, other than that of pods, on which the answers depend. */
  List<Input> inputs();

  /** One lister that a relation reads. */
  interface Input {
    /** Returns the lister. */
    Lister lister();

    /** Returns the pods whose answer may depend on an object, as it is or as it was. */
    Collection<KubeObject> podsOf(KubeObject object);

    /** Returns whether a change could alter any answer; if not, no pod is looked at. */
    default boolean matters(KubeObject before, KubeObject after) {
      return true;
    }
  }
}

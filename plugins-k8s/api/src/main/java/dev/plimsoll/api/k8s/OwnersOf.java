package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import java.util.List;

/**
 * Asks for an object's chain of owners, nearest first. At each step it follows the controller or,
 * if there is none, the first owner that exists. A chain that is cut short comes with the reason.
 *
 * @param object any object
 */
public record OwnersOf(ObjectRef object) implements Question<List<ObjectRef>> {
  /** An owner does not exist, or its name now has another UID. The chain ends before it. */
  public static final String OWNER_MISSING = "OwnerMissing";

  /** The chain leads back to an object that is already in it. */
  public static final String OWNER_CYCLE = "OwnerCycle";
}

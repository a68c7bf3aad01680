package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;

/**
 * Asks what a workload's scale subresource would say, at the version that the reference names. The
 * reason for no answer is {@link Reason#NOT_FOUND} or one of the codes here.
 *
 * @param workload a built-in workload or any custom resource
 */
public record ReplicasOf(ObjectRef workload) implements Question<Replicas> {
  /** The type, at that version, has no scale subresource. */
  public static final String NOT_SCALABLE = "NotScalable";

  /** The field that holds the replicas is not set, so the server's answer is an error. */
  public static final String SCALE_UNREADABLE = "ScaleUnreadable";

  /** A field that the scale subresource reads has the wrong type. */
  public static final String WRONG_TYPE = "WrongType";

  /** The files have the custom resource but not its definition, so its scale is not known. */
  public static final String DEFINITION_MISSING = "DefinitionMissing";
}

package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Question;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Questions about Katalyst's VPA, in v1alpha1 or v1alpha2. Unlike Katalyst's own helpers, answers
 * keep within a namespace and an API group, compare UIDs, and survive cycles of owners.
 */
public final class Katalyst {
  private static final String GROUP = "autoscaling.katalyst.kubewharf.io";

  /** Katalyst's VPA. */
  public static final ResourceKind VPA = ResourceKind.of(GROUP, "KatalystVerticalPodAutoscaler");

  /** What a recommender writes for a VPA. */
  public static final ResourceKind RECOMMENDATION =
      ResourceKind.of(GROUP, "VerticalPodAutoscalerRecommendation");

  /** A workload's profile. */
  public static final ResourceKind PROFILE =
      ResourceKind.of("workload.katalyst.kubewharf.io", "ServiceProfileDescriptor");

  private Katalyst() {}

  /**
   * Asks for the VPA of a pod's nearest owner that has one.
   *
   * @param pod the pod
   */
  public record VpaOfPod(ObjectRef pod) implements Question<ObjectRef> {}

  /**
   * Asks for the VPA that a workload's annotation names, if that targets it; else the oldest that
   * does.
   *
   * @param workload the workload
   */
  public record VpaOfWorkload(ObjectRef workload) implements Question<ObjectRef> {}

  /**
   * Asks for a VPA's target. For its pods, ask {@link PodsOfAutoscaler}.
   *
   * @param vpa the VPA
   */
  public record WorkloadOf(ObjectRef vpa) implements Question<ObjectRef> {}

  /**
   * Asks for the profile of a VPA's workload, which must have profiles enabled.
   *
   * @param vpa the VPA
   */
  public record ProfileOf(ObjectRef vpa) implements Question<ObjectRef> {}

  /**
   * Asks whether a workload's annotation enables VPA.
   *
   * @param workload the workload
   */
  public record IsEnabled(ObjectRef workload) implements Question<Boolean> {}

  /**
   * Asks for the recommendation objects that belong to a VPA, by their owner's UID.
   *
   * @param vpa the VPA
   */
  public record RecommendationsOf(ObjectRef vpa) implements Question<List<ObjectRef>> {}

  /**
   * Asks what a VPA holds. An entry without a name makes it malformed, and the reason says where.
   *
   * @param vpa the VPA
   */
  public record ResourcesOf(ObjectRef vpa) implements Question<Resources> {}

  /**
   * Asks for the annotations that a VPA would write on a pod.
   *
   * @param vpa the VPA
   * @param pod the pod
   */
  public record ResizeOf(ObjectRef vpa, ObjectRef pod) implements Question<Resize> {}

  /**
   * Asks whether a pod's spec has all that its resize annotation says. With no annotation it has,
   * and with a malformed one it has not.
   *
   * @param pod the pod
   */
  public record HasCaughtUp(ObjectRef pod) implements Question<Boolean> {}

  /**
   * Asks whether a VPA's targets are legal for all its pods: no QoS class changes, nothing is
   * negative, and no request is above its limit. Each breach is a reason beside the answer, as is
   * each pod that is malformed and so was left out.
   *
   * @param vpa the VPA
   */
  public record IsLegal(ObjectRef vpa) implements Question<Boolean> {}

  /** A VPA's resources and policies. */
  public interface Resources {
    /** Returns the resources for all pods, by container. */
    Map<String, ContainerResources> containers();

    /** Returns the resources for single pods, by pod and then by container. */
    Map<String, Map<String, ContainerResources>> pods();

    /** Returns the policies, by container. */
    Map<String, Policy> policies();
  }

  /** What a VPA holds for one container. */
  public interface ContainerResources {
    /**
     * Returns the requests' figures by name, such as target or lowerBound; empty if it has none.
     */
    Map<String, Map<String, Quantity>> requests();

    /** Returns the limits' figures, likewise. */
    Map<String, Map<String, Quantity>> limits();

    /**
     * Returns the requests' targets, as a recommendation object holds them; absent stays absent.
     */
    default Optional<Map<String, Quantity>> recommendedRequests() {
      return Optional.ofNullable(requests().get("target"));
    }

    /** Returns the limits' targets, likewise. */
    default Optional<Map<String, Quantity>> recommendedLimits() {
      return Optional.ofNullable(limits().get("target"));
    }

    /** Returns the targets as a container's resources. */
    default Requirements toRequirements() {
      return new Requirements(
          recommendedRequests().orElse(Map.of()), recommendedLimits().orElse(Map.of()));
    }
  }

  /** A VPA's policy for one container. Each map is by resource. */
  public interface Policy {
    /** Returns the least that may be recommended. */
    Map<String, Quantity> minAllowed();

    /** Returns the most that may be recommended. */
    Map<String, Quantity> maxAllowed();

    /**
     * Returns the controlled resources, each with RequestsAndLimits, RequestsOnly or LimitsOnly.
     */
    Map<String, String> controlledValues();

    /** Returns whether a resize restarts the container. */
    boolean restartsOnResize();
  }

  /** What Katalyst would write on a pod. */
  public interface Resize {
    /**
     * Returns each container's entry: the one there now, replaced by the VPA's, then by the pod's.
     */
    Map<String, Requirements> resources();

    /** Returns the text of {@code pod.kubernetes.io/resizeResources}. */
    String resourcesAnnotation();

    /** Returns the text of {@code pod.kubernetes.io/resizePolicy}. */
    String policyAnnotation();
  }
}

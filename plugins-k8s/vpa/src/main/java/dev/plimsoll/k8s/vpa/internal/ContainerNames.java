package dev.plimsoll.k8s.vpa.internal;

import static java.util.stream.Collectors.toCollection;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The containers that a workload's pods are known to have.
 *
 * @param regular those that a VPA can size; empty if they are not known
 */
public record ContainerNames(Set<String> regular, Set<String> init) {
  /** Sidecars that webhooks add to pods, so that no template has them. */
  private static final Set<String> INJECTED =
      Set.of(
          "istio-proxy",
          "linkerd-proxy",
          "consul-dataplane",
          "kuma-sidecar",
          "envoy",
          "daprd",
          "vault-agent",
          "otc-container",
          "gke-gcsfuse-sidecar");

  /** Reads the specs of pods or of templates. */
  public static ContainerNames of(List<Value> specs) {
    return new ContainerNames(names(specs, "containers"), names(specs, "initContainers"));
  }

  private static Set<String> names(List<Value> specs, String list) {
    return specs.stream()
        .flatMap(spec -> spec.get(list).elements().stream())
        .map(container -> container.get("name").scalar().orElse(""))
        .collect(toCollection(TreeSet::new));
  }

  /**
   * Returns why a container policy has no effect. Switching off an init container or an injected
   * sidecar is a common precaution, and is no fault.
   *
   * @param fromPods whether pods were read, which would show the injected sidecars
   */
  public Optional<Reason> unmatched(ObjectRef vpa, String name, boolean off, boolean fromPods) {
    boolean matches = name.equals("*") || regular.isEmpty() || regular.contains(name);
    boolean excused = INJECTED.contains(name) ? off || !fromPods : off && init.contains(name);
    if (matches || excused) {
      return Optional.empty();
    }
    return Optional.of(
        Code.POLICY_MATCHES_NO_CONTAINER.because(
            vpa + " has a policy " + whyUnmatched(name),
            "Set its containerName to " + String.join(", ", regular) + " or '*', or remove it."));
  }

  private String whyUnmatched(String name) {
    if (name.isEmpty()) {
      return "with no containerName, which has no effect";
    }
    return "for container "
        + name
        + (init.contains(name)
            ? ", which is an init container, and VPA sizes none of those"
            : ", which its pods do not have, so the policy has no effect");
  }
}

package dev.plimsoll.k8s.vpa.internal.manifest;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.k8s.vpa.internal.AuditRule;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Checks that the API server would take a VPA from a file as it is written: by the CRD in the files
 * or in the cluster, or else by {@link KnownSchemas}. For a VPA that a cluster already holds, it
 * reads and loads nothing. Thread-safe.
 */
public final class ManifestRule implements AuditRule {
  private static final Set<String> METADATA =
      Set.of(
          "name",
          "generateName",
          "namespace",
          "labels",
          "annotations",
          "finalizers",
          "ownerReferences",
          "uid",
          "resourceVersion",
          "generation",
          "selfLink",
          "managedFields",
          "creationTimestamp",
          "deletionTimestamp",
          "deletionGracePeriodSeconds");

  /** The source of files that lie over a cluster, which is then known to have no other CRDs. */
  private static final String OVERLAY = "files-overlay";

  private final Listers listers;
  private final Map<Object, CrdSchema> compiled = new ConcurrentHashMap<>();

  public ManifestRule(Listers listers) {
    this.listers = listers;
  }

  @Override
  public void check(KubeObject vpa, Findings findings) {
    if (vpa.origin().isEmpty() || isDumped(vpa)) {
      return;
    }
    ResourceKind kind = vpa.ref().resourceKind();
    String name = StandardTypes.plural(kind.kind()) + "." + kind.group();
    Resolution<Optional<KubeObject>> read =
        Code.SCHEMA_UNKNOWN.ifUnreadable(
            "whether the cluster's own CRD takes the manifests",
            () ->
                listers
                    .listerOfName(Kinds.CRD, "", name, Projection.of("spec.versions"))
                    .get("", name));
    findings.add(vpa, read.reasons());

    KubeObject whole =
        listers
            .lister(kind.anyVersion(), Projection.ALL)
            .get(vpa.namespace(), vpa.name())
            .orElse(vpa);
    Optional<KubeObject> crd = read.answer().flatMap(found -> found);
    List<Problem> problems =
        crd.flatMap(found -> findings.check(found, () -> byDefinition(whole, found)))
            .orElseGet(() -> byKnownSchema(whole, read.answer().isPresent()));
    findings.add(vpa, problems.stream().map(problem -> problem.in(vpa.ref())).toList());
  }

  /** A server has taken such an object, whatever its CRD was. */
  private boolean isDumped(KubeObject vpa) {
    return !listers.coverage().isExhaustive()
        && !vpa.ref().uid().isEmpty()
        && vpa.field("metadata.creationTimestamp").isPresent();
  }

  private List<Problem> byDefinition(KubeObject vpa, KubeObject crd) {
    Map<String, Value> served = new TreeMap<>();
    for (Value version : crd.field("spec.versions").elements()) {
      if (version.get("served").isTrue()) {
        served.put(version.get("name").text(), version.at("schema.openAPIV3Schema"));
      }
    }
    Value schema = served.get(vpa.ref().resourceKind().version());
    return schema == null
        ? List.of(notServed(vpa, "its CRD", served.keySet()))
        : validate(vpa, schema);
  }

  /**
   * Judges without a CRD.
   *
   * @param absent whether there is none, as opposed to one that could not be read
   */
  private List<Problem> byKnownSchema(KubeObject vpa, boolean absent) {
    if (absent && vpa.source().equals(OVERLAY)) {
      return List.of(
          new Problem(
              "neither the cluster nor the files have its CRD", "Install the autoscaler first."));
    }
    if (!isKubernetes(vpa)) {
      return validate(vpa, KnownSchemas.KATALYST);
    }
    return absent && !vpa.ref().resourceKind().version().equals("v1")
        ? List.of(notServed(vpa, "current releases of VPA", Set.of("v1")))
        : validate(vpa, KnownSchemas.KUBERNETES);
  }

  private static Problem notServed(KubeObject vpa, String by, Set<String> served) {
    ResourceKind kind = vpa.ref().resourceKind();
    return new Problem(
        "version " + kind.version() + " is not served by " + by,
        "Set apiVersion to "
            + served.stream().map(version -> kind.group() + "/" + version).collect(joining(" or "))
            + ".");
  }

  private List<Problem> validate(KubeObject vpa, Value schema) {
    List<Problem> problems =
        new ArrayList<>(
            compiled
                .computeIfAbsent(schema.json().orElse(Map.of()), first -> new CrdSchema(schema))
                .problems(vpa.field("")));
    if (problems.isEmpty() && isKubernetes(vpa)) {
      Lenient.read(vpa, same -> Webhook.problems(vpa.field("spec")))
          .answer()
          .ifPresent(problems::addAll);
    }
    for (String field : vpa.field("metadata").members().keySet()) {
      if (!METADATA.contains(field)) {
        problems.add(
            new Problem(
                "metadata." + field + " is an unknown field, which is refused or silently dropped",
                "Correct its name or its indentation."));
      }
    }
    return problems;
  }

  private static boolean isKubernetes(KubeObject vpa) {
    return vpa.ref().resourceKind().anyVersion().equals(AutoscalerOf.VPA);
  }
}

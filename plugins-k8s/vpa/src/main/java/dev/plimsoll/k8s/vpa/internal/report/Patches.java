package dev.plimsoll.k8s.vpa.internal.report;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes proposals into workloads' templates, as strategic-merge patches. */
final class Patches {
  private static final String TEMPLATE = "spec.template.spec";

  /** A Job's template cannot be changed, and a custom resource takes no strategic merge. */
  private static final Map<ResourceKind, String> POD_SPECS =
      Map.of(
          Kinds.DEPLOYMENT,
          TEMPLATE,
          Kinds.STATEFUL_SET,
          TEMPLATE,
          Kinds.DAEMON_SET,
          TEMPLATE,
          Kinds.REPLICA_SET,
          TEMPLATE,
          Kinds.REPLICATION_CONTROLLER,
          TEMPLATE,
          Kinds.CRON_JOB,
          "spec.jobTemplate." + TEMPLATE);

  private final ReportContext context;
  private final List<Fields> documents = new ArrayList<>();
  private final List<String> omissions = new ArrayList<>();

  private Patches(ReportContext context) {
    this.context = context;
  }

  /** Declares the fields that it will read, so that no workload is listed twice. */
  static Patches declare(ReportContext context) {
    Patches patches = new Patches(context);
    POD_SPECS.forEach(patches::lister);
    return patches;
  }

  private Lister lister(ResourceKind kind, String spec) {
    return context
        .listers()
        .lister(kind, Projection.of(spec + ".containers.name", spec + ".containers.resources"));
  }

  Result addTo(Result result, List<Saving> savings) {
    Multimaps.asMap(Multimaps.index(savings, Saving::workload))
        .forEach(
            (workload, own) -> {
              try {
                patch(workload, own);
              } catch (PlimsollException | MalformedException e) {
                omissions.add(workload + " has no patch: " + e.getMessage());
              }
            });
    return result.withPatches(documents, omissions);
  }

  private void patch(ObjectRef workload, List<Saving> savings) {
    ResourceKind kind = workload.resourceKind().anyVersion();
    String spec = POD_SPECS.get(kind);
    Optional<KubeObject> found = spec == null ? Optional.empty() : lister(kind, spec).get(workload);
    if (spec == null || found.isEmpty()) {
      omissions.add(
          workload
              + " has no patch, since "
              + (spec == null ? "its kind takes none for its pods." : "it was not read."));
      return;
    }
    Map<String, Requirements> written = new HashMap<>();
    for (Value container : found.get().field(spec + ".containers").elements()) {
      written.put(container.get("name").text(), PodShape.requirements(container.get("resources")));
    }
    List<Fields> containers = new ArrayList<>();
    for (Saving saving : savings) {
      Requirements before = written.get(saving.container());
      Requirements after =
          new Requirements(
              compute(saving.largestProposal().requests()),
              compute(saving.largestProposal().limits()));
      if (before == null) {
        omissions.add(
            "Container "
                + saving.container()
                + " is left out, since the template of "
                + workload
                + " lacks it.");
      } else if (!before.overlaidWith(after).equals(before)) {
        Map<String, Map<String, Quantity>> sides =
            ImmutableMap.of("requests", after.requests(), "limits", after.limits());
        containers.add(
            new Fields()
                .put("name", saving.container())
                .put("resources", Maps.filterValues(sides, side -> !side.isEmpty())));
      }
    }
    if (!containers.isEmpty()) {
      Fields body = new Fields().put("containers", containers);
      for (String member : Lists.reverse(List.of(spec.split("\\.", -1)))) {
        body = new Fields().put(member, body);
      }
      documents.add(
          new Fields()
              .put("apiVersion", found.get().ref().apiVersion())
              .put("kind", workload.kind())
              .put(
                  "metadata",
                  new Fields().put("name", workload.name()).put("namespace", workload.namespace()))
              .putAll(body));
    }
  }

  private static Map<String, Quantity> compute(Map<String, Quantity> amounts) {
    return Maps.filterKeys(amounts, ResourceLists.COMPUTE::contains);
  }
}

package dev.plimsoll.k8s.model.workload;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.List;

/** Finds a workload's pods from its selector, in whatever form that is written. */
public final class PodsResolver implements Resolver<PodsOf, List<ObjectRef>> {
  private final Resolvers resolvers;
  private final AnyKind objects;

  public PodsResolver(ResolverContext context) {
    resolvers = context;
    objects =
        new AnyKind(
            context.listers(),
            kind -> kind.equals(Kinds.POD) ? Projection.NONE : Projection.of("spec.selector"));
    ReplicasResolver.BUILT_IN.forEach(objects::lister);
  }

  @Override
  public Resolution<List<ObjectRef>> resolve(PodsOf question) {
    return objects.with(
        question.workload(),
        workload -> {
          if (workload.ref().resourceKind().anyVersion().equals(Kinds.CRON_JOB)) {
            return Resolution.of(
                objects.lister(Kinds.JOB).by(Index.OWNER_UID, workload.ref().uid()).stream()
                    .flatMap(
                        job ->
                            select(
                                objects.lister(Kinds.POD),
                                job.namespace(),
                                LabelSelector.from(job.field("spec.selector")))
                                .stream())
                    .map(KubeObject::ref)
                    .toList());
          }
          return selectorOf(workload)
              .then(
                  selector ->
                      Resolution.of(
                          select(objects.lister(Kinds.POD), workload.namespace(), selector).stream()
                              .map(KubeObject::ref)
                              .toList()));
        });
  }

  /** A custom resource's spec.selector may mean anything, so its scale subresource comes first. */
  private Resolution<LabelSelector> selectorOf(KubeObject workload) {
    Resolution<Replicas> scale =
        workload.ref().resourceKind().group().contains(".")
            ? resolvers.resolve(new ReplicasOf(workload.ref()))
            : Resolution.pass();
    boolean isPod = workload.ref().resourceKind().anyVersion().equals(Kinds.POD);
    LabelSelector selector =
        LabelSelector.from(
            scale
                .answer()
                .map(Replicas::selector)
                .filter(text -> !text.isEmpty())
                .map(Value::of)
                .orElseGet(() -> isPod ? Value.of(null) : workload.field("spec.selector")));
    if (!selector.isEmpty()) {
      return Resolution.of(selector).withStep("selected " + selector);
    }
    return Resolution.none(
        scale.reasons().stream()
            .filter(Reason::isFailure)
            .findFirst()
            .orElse(new Reason(PodsOf.NO_SELECTOR, workload.ref() + " has no selector", "")));
  }

  /** An empty selector selects nothing here, and a cluster-scoped workload's selects everywhere. */
  public static List<KubeObject> select(Lister pods, String namespace, LabelSelector selector) {
    if (selector.isEmpty()) {
      return List.of();
    }
    return namespace.isEmpty()
        ? pods.all().stream().filter(pod -> selector.matches(pod.labels())).toList()
        : pods.select(namespace, selector);
  }
}

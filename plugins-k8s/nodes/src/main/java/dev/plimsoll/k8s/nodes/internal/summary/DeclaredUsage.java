package dev.plimsoll.k8s.nodes.internal.summary;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Figures that a simulated pod declares in its annotations. */
final class DeclaredUsage implements Resolver<UsageOf, Map<String, Quantity>> {
  /** kwok gives its figure to each container; ours are for the whole pod. */
  private record Declaration(String resource, String annotation, boolean perContainer) {}

  private static final List<Declaration> DECLARATIONS =
      List.of(
          new Declaration(ResourceLists.CPU, "kwok.x-k8s.io/usage-cpu", true),
          new Declaration(ResourceLists.MEMORY, "kwok.x-k8s.io/usage-memory", true),
          new Declaration(
              UsageSource.EPHEMERAL_STORAGE, "plimsoll.dev/usage-ephemeral-storage", false),
          new Declaration(UsageSource.STORAGE, "plimsoll.dev/usage-storage", false));

  private final AnyKind pods;

  DeclaredUsage(Listers listers) {
    pods =
        new AnyKind(
            listers,
            kind ->
                Projection.annotations(
                        DECLARATIONS.stream().map(Declaration::annotation).toArray(String[]::new))
                    .and(Projection.of("spec.containers.name")));
    pods.lister(Kinds.POD);
  }

  @Override
  public Resolution<Map<String, Quantity>> resolve(UsageOf question) {
    return pods.with(
        question.pod(),
        pod -> {
          Map<String, Quantity> usage = new TreeMap<>();
          for (Declaration declaration : DECLARATIONS) {
            Value field = pod.field("metadata.annotations").get(declaration.annotation);
            BigDecimal times =
                BigDecimal.valueOf(
                    declaration.perContainer ? pod.field("spec.containers").elements().size() : 1);
            Quantity.from(field)
                .ifPresent(
                    amount -> {
                      if (amount.signum() < 0) {
                        throw field.malformed("is negative");
                      }
                      usage.put(declaration.resource, Quantity.of(amount.amount().multiply(times)));
                    });
          }
          return UsageSource.known(usage, "some pods declare no usage in their annotations");
        });
  }
}

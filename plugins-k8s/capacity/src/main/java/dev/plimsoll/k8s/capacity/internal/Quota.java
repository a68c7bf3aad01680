package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A ResourceQuota.
 *
 * @param scoped whether it covers only some of its namespace's pods
 * @param used as its controller last counted
 */
record Quota(String name, boolean scoped, Map<String, Quantity> hard, Map<String, Quantity> used) {
  private static final ResourceKind KIND = ResourceKind.of("", "ResourceQuota");
  private static final Projection FIELDS = Projection.of("spec", "status.used");
  private static final String REQUESTS = "requests.";

  static Lister lister(ReportContext context) {
    return context.listers().lister(KIND, FIELDS);
  }

  /** Returns the quotas by namespace, or nothing if they cannot be listed. */
  static Optional<Map<String, List<Quota>>> byNamespace(ReportContext context) {
    Map<String, List<Quota>> quotas = new HashMap<>();
    try {
      for (KubeObject object : lister(context).all()) {
        try {
          Quota quota = of(object);
          quotas.computeIfAbsent(object.namespace(), first -> new ArrayList<>()).add(quota);
        } catch (MalformedException e) {
          context.incomplete(Reason.malformed(object, e.getMessage()));
        }
      }
    } catch (PlimsollException e) {
      context.incomplete(Reason.of(e));
      return Optional.empty();
    }
    return Optional.of(quotas);
  }

  private static Quota of(KubeObject quota) {
    return new Quota(
        quota.name(),
        !quota.field("spec.scopes").elements().isEmpty()
            || !quota.field("spec.scopeSelector.matchExpressions").elements().isEmpty(),
        amounts(quota.field("spec.hard")),
        amounts(quota.field("status.used")));
  }

  private static Map<String, Quantity> amounts(Value list) {
    Map<String, Quantity> amounts = new TreeMap<>();
    list.members().forEach((key, field) -> amounts.put(key, Quantity.from(field).orElseThrow()));
    return amounts;
  }

  /** Returns the tightest bound on all of a namespace's requests. That on storage is on claims. */
  static Optional<Quantity> onRequests(List<Quota> quotas, String resource) {
    return resource.equals("storage")
        ? Optional.empty()
        : tightest(quotas, resource, REQUESTS + resource);
  }

  static Optional<Quantity> onLimits(List<Quota> quotas, String resource) {
    return tightest(quotas, "limits." + resource);
  }

  private static Optional<Quantity> tightest(List<Quota> quotas, String... keys) {
    return quotas.stream()
        .filter(quota -> !quota.scoped)
        .flatMap(quota -> Stream.of(keys).map(quota.hard::get))
        .filter(Objects::nonNull)
        .min(naturalOrder());
  }

  /** Returns the resources whose requests some quota bounds. */
  static Set<String> resourcesOf(List<Quota> quotas) {
    return quotas.stream()
        .flatMap(quota -> quota.hard.keySet().stream())
        .filter(key -> key.startsWith(REQUESTS))
        .map(key -> key.substring(REQUESTS.length()))
        .collect(toSet());
  }

  Fields toJson() {
    return new Fields().put("name", name).put("scoped", scoped).put("hard", hard).put("used", used);
  }
}

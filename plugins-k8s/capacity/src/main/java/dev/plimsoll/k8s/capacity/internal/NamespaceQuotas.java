package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.Quota;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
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

/** The ResourceQuotas of one namespace, as bounds on all of its pods. */
record NamespaceQuotas(List<Quota> all) {
  static final NamespaceQuotas NONE = new NamespaceQuotas(List.of());

  static Lister lister(ReportContext context) {
    return context.listers().lister(Quota.KIND, Quota.FIELDS);
  }

  /** Returns those of each namespace that has any, or nothing if they cannot be listed. */
  static Optional<Map<String, NamespaceQuotas>> read(ReportContext context) {
    Map<String, NamespaceQuotas> quotas = new HashMap<>();
    try {
      for (KubeObject object : lister(context).all()) {
        try {
          Quota quota = Quota.of(object);
          quotas
              .computeIfAbsent(object.namespace(), first -> new NamespaceQuotas(new ArrayList<>()))
              .all
              .add(quota);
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

  /** Returns the tightest bound on requests. That on storage is on claims. */
  Optional<Quantity> onRequests(String resource) {
    return resource.equals("storage")
        ? Optional.empty()
        : tightest(resource, Quota.REQUESTS + resource);
  }

  Optional<Quantity> onLimits(String resource) {
    return tightest(Quota.LIMITS + resource);
  }

  private Optional<Quantity> tightest(String... keys) {
    return all.stream()
        .filter(quota -> quota.scopes().isEmpty())
        .flatMap(quota -> Stream.of(keys).map(quota.hard()::get))
        .filter(Objects::nonNull)
        .min(naturalOrder());
  }

  /** Returns the resources whose requests some quota bounds. */
  Set<String> resources() {
    return all.stream()
        .flatMap(quota -> quota.hard().keySet().stream())
        .filter(key -> key.startsWith(Quota.REQUESTS))
        .map(Quota::resourceOf)
        .collect(toSet());
  }

  List<Fields> toJson() {
    return Lists.transform(
        all,
        quota ->
            new Fields()
                .put("name", quota.object().name())
                .put("scoped", !quota.scopes().isEmpty())
                .put("hard", new TreeMap<>(quota.hard()))
                .put("used", new TreeMap<>(quota.used())));
  }
}

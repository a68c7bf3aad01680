package dev.plimsoll.storage.internal.usage;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StoreFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** Judges a store by its alarms and its quota, for {@code storage} and for {@code check}. */
public record StoreCheck(ResolverContext context) implements Function<HealthOf, List<Check>> {
  private static final double WARNING_SHARE = 0.8;
  private static final String ALARM = "StorageAlarm";
  private static final String NOUN = "etcd member";
  private static final ObjectRef STORE = new ObjectRef("plimsoll.dev/v1", "Store", "", "etcd", "");

  @Override
  public List<Check> apply(HealthOf question) {
    StorageReader storage;
    try {
      storage = context.storage();
    } catch (PlimsollException none) {
      return List.of(
          Check.of(NOUN, 0, List.of())
              .skipping(List.of(skipped("etcd, which needs --endpoints or --snapshot"))));
    }
    StoreFacts facts = storage.report(place -> false).facts();
    return List.of(
        Check.of(NOUN, facts.members().size(), findings(facts))
            .skipping(
                Lists.transform(unjudged(facts), why -> skipped("some of etcd, since " + why))));
  }

  private static Reason skipped(String what) {
    return new Reason("StorageUnknown", what, "");
  }

  /** Returns what is wrong with a store, the worst first. */
  static List<Check.Finding> findings(StoreFacts facts) {
    List<Check.Finding> found = new ArrayList<>();
    OptionalLong quota = facts.quotaBytes();
    OptionalLong headroom = facts.headroomBytes();
    if (!facts.alarms().isEmpty()) {
      found.add(
          finding(
              Severity.ERROR,
              ALARM,
              "etcd has raised "
                  + String.join(" and ", facts.alarms())
                  + ", and refuses writes until that is cleared",
              "Follow the advice of `plimsoll storage`, in its order."));
    }
    if (headroom.isPresent()
        && quota.getAsLong() - headroom.getAsLong() >= WARNING_SHARE * quota.getAsLong()) {
      Check.Finding near =
          finding(
              Severity.WARNING,
              "StorageNearQuota",
              "etcd has %s left of its quota of %s, at which it refuses writes"
                  .formatted(
                      Unit.BYTES.format(headroom.getAsLong()),
                      Unit.BYTES.format(quota.getAsLong())),
              "Follow the advice of `plimsoll storage`, and delete what `plimsoll storage waste`"
                  + " lists.");
      found.add(facts.alarms().contains("NOSPACE") ? near.following(ALARM, STORE) : near);
    }
    return found;
  }

  private static Check.Finding finding(Severity severity, String code, String message, String fix) {
    return Check.Finding.of(severity, new Reason(code, message, fix), STORE)
        .affectingAll()
        .shownBy(List.of("plimsoll", "storage"));
  }

  static Severity severity(StoreFacts facts) {
    return findings(facts).stream().map(Check.Finding::severity).findFirst().orElse(Severity.NONE);
  }

  static List<String> unjudged(StoreFacts facts) {
    List<String> unknown = new ArrayList<>();
    if (!facts.knowsAlarms()) {
      unknown.add("etcd's alarms are not known");
    }
    if (facts.headroomBytes().isEmpty()) {
      unknown.add(
          facts.quotaBytes().isEmpty()
              ? "the quota is not known without --quota-bytes"
              : "the database's size is not known");
    }
    return unknown;
  }
}

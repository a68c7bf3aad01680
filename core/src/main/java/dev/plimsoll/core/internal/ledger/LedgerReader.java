package dev.plimsoll.core.internal.ledger;

import static java.util.Comparator.comparing;

import dev.plimsoll.core.KeyUsage;
import dev.plimsoll.core.Storage;
import dev.plimsoll.core.StorageReport;
import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.core.internal.source.Freshness;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.Usage;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The side of the ledger that hosts see. */
final class LedgerReader implements Storage {
  private final SizeLedger ledger;
  private final Freshness freshness;
  private final Advisor advisor;

  // Held here, since every write dirties the ledger's own cache line.
  private volatile Tallies.ByResource resources;

  LedgerReader(
      SizeLedger ledger, Tallies.ByResource resources, Freshness freshness, Advisor advisor) {
    this.resources = resources;
    this.ledger = ledger;
    this.freshness = freshness;
    this.advisor = advisor;
  }

  void show(Tallies.ByResource current) {
    resources = current;
  }

  @Override
  public SourceStatus status() {
    return freshness.status();
  }

  @Override
  public OptionalDouble progress() {
    return ledger.progress();
  }

  @Override
  public boolean awaitPicture(Duration timeout) {
    return freshness.await(timeout);
  }

  @Override
  public Usage of(String resource) {
    freshness.requirePicture();
    return resources.of(resource);
  }

  @Override
  public StorageReport report(Predicate<KeyPlace> filter) {
    record Copy(SourceStatus status, long revision, Usage zero, Map<KeyPlace, Usage> places) {}
    freshness.requirePicture();
    Copy copy =
        ledger.inspect(
            picture -> new Copy(status(), picture.revision(), picture.zero(), picture.byPlace()));
    Usage totals = copy.places.values().stream().reduce(copy.zero, Sums::add);
    StoreFacts facts = ledger.facts();
    return new Report(
        copy.status,
        copy.revision,
        totals,
        copy.places.entrySet().stream()
            .filter(entry -> filter.test(entry.getKey()))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)),
        facts,
        advisor.advise(copy.revision, totals, facts));
  }

  @Override
  public List<KeyUsage> keys(Predicate<KeyPlace> filter, Comparator<Usage> order, int limit) {
    freshness.requirePicture();
    Comparator<KeyFigures> ranking =
        comparing(KeyFigures::usage, order)
            .thenComparing(KeyFigures::bytes, Arrays::compareUnsigned);
    PriorityQueue<KeyFigures> worstFirst = new PriorityQueue<>(ranking.reversed());
    ledger.inspect(
        picture -> {
          picture.forEachKey(
              filter,
              key -> {
                worstFirst.add(key);
                if (worstFirst.size() > limit) {
                  worstFirst.remove();
                }
              });
          return worstFirst;
        });
    return List.copyOf(worstFirst.stream().sorted(ranking).toList());
  }

  @Override
  public WriteMeter meterWrites() {
    return ledger.openMeter();
  }

  private record Report(
      SourceStatus status,
      long revision,
      Usage totals,
      Map<KeyPlace, Usage> byPlace,
      StoreFacts facts,
      List<Advice> advice)
      implements StorageReport {
    @Override
    public Map<String, Usage> byResource() {
      return sumBy(KeyPlace::resource);
    }

    @Override
    public Map<String, Usage> byNamespace() {
      return sumBy(KeyPlace::namespace);
    }

    private Map<String, Usage> sumBy(Function<KeyPlace, String> name) {
      Map<String, Usage> sums = new TreeMap<>();
      byPlace.forEach((place, usage) -> sums.merge(name.apply(place), usage, Sums::add));
      return Collections.unmodifiableMap(sums);
    }
  }
}

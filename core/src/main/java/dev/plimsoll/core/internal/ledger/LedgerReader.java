package dev.plimsoll.core.internal.ledger;

import static java.util.Comparator.comparing;

import dev.plimsoll.core.ActivitySampler;
import dev.plimsoll.core.Storage;
import dev.plimsoll.core.internal.source.Freshness;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageActivity;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The side of the ledger that hosts see. */
final class LedgerReader implements Storage {
  private final SizeLedger ledger;
  private final Freshness freshness;
  private final StorageSource source;
  private final Clock clock;
  private final Deque<Sampler> samplers = new ConcurrentLinkedDeque<>();

  // Kept here and not read from the ledger, whose cache line every write invalidates.
  private volatile Tallies.ByResource resources;

  LedgerReader(
      SizeLedger ledger,
      Tallies.ByResource resources,
      Freshness freshness,
      StorageSource source,
      Clock clock) {
    this.resources = resources;
    this.ledger = ledger;
    this.freshness = freshness;
    this.source = source;
    this.clock = clock;
  }

  void show(Tallies.ByResource current) {
    resources = current;
  }

  @Override
  public ClusterRef cluster() {
    return source.cluster();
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
  public StorageSummary report(Predicate<KeyPlace> filter) {
    record Copy(SourceStatus status, long revision, Usage zero, Map<KeyPlace, Usage> places) {}
    freshness.requirePicture();
    Copy copy =
        ledger.inspect(
            state -> new Copy(status(), state.revision(), state.zero(), state.byPlace()));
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
        source.advise(copy.revision, totals, facts),
        ledger.isKubernetes());
  }

  @Override
  public List<StoredKey> keys(Predicate<KeyPlace> filter, Comparator<Usage> order, int limit) {
    freshness.requirePicture();
    Comparator<KeyFigures> ranking =
        comparing(KeyFigures::usage, order)
            .thenComparing(KeyFigures::bytes, Arrays::compareUnsigned);
    PriorityQueue<KeyFigures> worstFirst = new PriorityQueue<>(ranking.reversed());
    ledger.inspect(
        state -> {
          state.forEachKey(
              filter,
              usage ->
                  worstFirst.size() < limit
                      || (limit > 0 && order.compare(usage, worstFirst.element().usage()) <= 0),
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
  public void forEachKey(Predicate<KeyPlace> filter, Consumer<StoredKey> visitor) {
    freshness.requirePicture();
    ledger.inspect(
        state -> {
          state.forEachKey(filter, usage -> true, visitor::accept);
          return visitor;
        });
  }

  @Override
  public Optional<StoredKey> key(byte[] key) {
    freshness.requirePicture();
    return ledger.inspect(state -> state.find(key)).map(StoredKey.class::cast);
  }

  @Override
  public Map<String, PlimsollException> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    freshness.requirePicture();
    return source.readValues(wanted, fields, visitor);
  }

  @Override
  public ActivitySampler sampleActivity(Duration interval) {
    Sampler sampler = new Sampler(this, ledger.openMeter(), interval, clock, samplers::remove);
    samplers.push(sampler);
    return sampler;
  }

  @Override
  public Optional<StorageActivity> activity() {
    return Optional.ofNullable(samplers.peek()).map(Sampler::latest);
  }

  private record Report(
      SourceStatus status,
      long revision,
      Usage totals,
      Map<KeyPlace, Usage> byPlace,
      StoreFacts facts,
      List<Advice> advice,
      boolean isKubernetes)
      implements StorageSummary {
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

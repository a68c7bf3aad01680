package dev.plimsoll.storage.internal.usage;

import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.toolkit.Names;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Groups keys by what their values say. It keeps sums, and never a value. Each is used once. */
final class ValueRows {
  private static final String FRAMING = "(framing)";

  private final StorageReader storage;
  private final StorageSummary summary;
  private final Predicate<KeyPlace> filter;
  private final Map<KeyGroup, Row> rows = new HashMap<>();
  private final Set<Reason> gaps = new LinkedHashSet<>();

  ValueRows(StorageReader storage, StorageSummary summary, Predicate<KeyPlace> filter) {
    this.storage = storage;
    this.summary = summary;
    this.filter = filter;
  }

  /** Returns why some values were left out. */
  Collection<Reason> gaps() {
    return gaps;
  }

  Collection<Row> byWriter() {
    read(
        filter,
        LastWriter.FIELDS,
        false,
        value -> add(KeyGroup.named(LastWriter.of(value.object())), usageOf(value)));
    return rows.values();
  }

  /**
   * Owners may be of any resource, so all of a namespace is read even if only one resource counts.
   */
  Collection<Row> byOwner(Optional<String> namespace) {
    OwnerGraph owners = new OwnerGraph();
    read(
        place ->
            place.namespace().isEmpty() || namespace.map(place.namespace()::equals).orElse(true),
        OwnerGraph.FIELDS,
        false,
        value -> {
          KeyGroup direct =
              owners
                  .add(value.object(), value.place().namespace())
                  .map(KeyGroup::ownedBy)
                  .orElse(KeyGroup.named(""));
          if (filter.test(value.place())) {
            add(direct, usageOf(value));
          }
        });
    List<Row> byDirectOwner = List.copyOf(rows.values());
    rows.clear();
    byDirectOwner.forEach(
        row ->
            add(
                row.group().owner().map(owners::topmost).map(KeyGroup::ownedBy).orElse(row.group()),
                row.usage()));
    return rows.values();
  }

  /**
   * An object, with its key and its history, counts under its largest field, so that rows add up.
   */
  Collection<Row> byField() {
    read(
        filter,
        Projection.NONE,
        true,
        value -> {
          Map<String, Integer> fields = new TreeMap<>(value.fieldBytes());
          int framing =
              value.valueBytes() - fields.values().stream().mapToInt(Integer::intValue).sum();
          if (framing != 0 || fields.isEmpty()) {
            fields.put(FRAMING, framing);
          }
          String largest =
              Collections.max(fields.entrySet(), Map.Entry.comparingByValue()).getKey();
          Usage whole = usageOf(value);
          fields.forEach(
              (field, bytes) -> {
                Usage rest = field.equals(largest) ? whole : Figures.noneLike(whole);
                Usage usage =
                    new Figures(rest.objects(), 0, rest.keyBytes(), bytes, rest.historyBytes());
                KeyGroup group = KeyGroup.within(value.place().resource(), field);
                rows.merge(group, Row.of(group, usage).spreadOver(1), Row::plus);
              });
        });
    return rows.values();
  }

  /**
   * Passes on each object. What is no object gets a row that says why, and so does what is deleted.
   */
  private void read(
      Predicate<KeyPlace> places,
      Projection fields,
      boolean byResource,
      Consumer<StoredValue> visitor) {
    Function<KeyPlace, String> resource = place -> byResource ? place.resource() : "";
    gaps.addAll(
        storage
            .readValues(
                places,
                fields,
                value -> {
                  StoredValue.Form form = value.form();
                  try {
                    if (form == StoredValue.Form.OBJECT) {
                      visitor.accept(value);
                      return;
                    }
                  } catch (MalformedException e) {
                    form = StoredValue.Form.UNDECODABLE;
                  }
                  if (filter.test(value.place())) {
                    add(
                        KeyGroup.unreadable(resource.apply(value.place()), Names.of(form)),
                        usageOf(value));
                  }
                })
            .values()
            .stream()
            .map(Reason::of)
            .toList());
    if (summary.totals().historyBytes().isPresent()) {
      storage.forEachKey(
          filter,
          key -> {
            if (key.usage().objects() == 0) {
              add(KeyGroup.unreadable(resource.apply(key.place()), "deleted"), key.usage());
            }
          });
    }
  }

  private void add(KeyGroup group, Usage usage) {
    rows.merge(group, Row.of(group, usage), Row::plus);
  }

  private Usage usageOf(StoredValue value) {
    OptionalLong history =
        summary.totals().historyBytes().isEmpty()
            ? OptionalLong.empty()
            : storage
                .key(value.key())
                .map(key -> key.usage().historyBytes())
                .orElse(OptionalLong.of(0));
    return new Figures(1, 0, value.key().length, value.valueBytes(), history);
  }
}

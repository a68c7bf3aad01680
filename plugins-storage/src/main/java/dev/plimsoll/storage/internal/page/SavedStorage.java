package dev.plimsoll.storage.internal.page;

import com.google.common.collect.Lists;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.storage.internal.usage.UsageReport;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a page that has no server holds of a store. */
public final class SavedStorage {
  private static final int LARGEST_KEYS = 20_000;

  public static final Report REPORT =
      Report.named("saved-storage", "Gives the figures of a saved page.")
          .reads(Report.Source.STORAGE)
          .from(
              (arguments, context) -> {
                Result whole = UsageReport.REPORT.run(arguments, context);
                return whole.withFields(of(whole, context.storage()));
              });

  private SavedStorage() {}

  /** Returns the report on the whole store, the figures of every place, and the largest keys. */
  private static Fields of(Result report, StorageReader storage) {
    List<? extends StoredKey> keys =
        storage.keys(
            place -> true, Comparator.comparingLong(Usage::totalBytes).reversed(), LARGEST_KEYS);
    return new Fields()
        .put("store", report.fields())
        .put("places", places(storage))
        .put("keys", Lists.transform(keys, KeyList::toJson));
  }

  /** A place's {@code keys} also counts those that are deleted but still have history. */
  private static List<Fields> places(StorageReader storage) {
    Map<KeyPlace, Long> keys = new HashMap<>();
    storage.forEachKey(place -> true, key -> keys.merge(key.place(), 1L, Long::sum));
    return storage.report().byPlace().entrySet().stream()
        .map(
            place ->
                KeyList.figures(place.getKey(), place.getValue())
                    .put("keys", keys.getOrDefault(place.getKey(), 0L)))
        .toList();
  }
}

package dev.plimsoll.core.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.testkit.StorageStatsContract;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A provider that keeps the contract, and fails it when given any one flaw. */
class WrongStorageTest extends StorageStatsContract {
  private static final Setting<String> URL = Setting.text("wrong.url", "");

  enum Flaw {
    ALWAYS_CONFIGURED("offersNoSourceUnlessConfigured", "offered with no settings"),
    UNDECLARED_SETTING("reportsAnEmptyStore", "wrong.other is not among"),
    CONNECTS_EARLY("opensNothingUntilStarted", "must do no I/O"),
    STARTS_THREAD_EARLY("opensNothingUntilStarted", "before the start"),
    SILENT_IF_EMPTY("reportsAnEmptyStore", "gave no picture"),
    ANNOUNCES_EARLY("firstPictureIsWhole", "the first picture"),
    SKIPS_EMPTY_VALUES("firstPictureIsWhole", "the first picture"),
    REVISION_ZERO("firstPictureIsWhole", "not positive"),
    MISSES_DELETES("followsChanges", "after a change"),
    REUSES_REVISION("followsChanges", "after a change"),
    EMPTY_IF_UNREADABLE("unreadableStoreIsAFailureAndNotEmpty", "what it could not read"),
    HIDES_LOSS("saysWhenItLosesTheStore", "did not say so"),
    PARTIAL_LAYOUT("layoutPlacesAnyKeyAndAlwaysAlike", "the place of"),
    CHANGING_LAYOUT("layoutPlacesAnyKeyAndAlwaysAlike", "asked again"),
    ASSUMES_A_QUOTA("advisesWhateverIsKnown", "advice on an empty store"),
    LEAKS_THREAD("closingEndsItsThreads", "leaked");

    final String rule;
    final String words;

    Flaw(String rule, String words) {
      this.rule = rule;
      this.words = words;
    }
  }

  private final Set<Flaw> flaws = EnumSet.noneOf(Flaw.class);
  private final CountDownLatch end = new CountDownLatch(1);
  private final Map<String, Integer> sizes = new TreeMap<>();
  private final List<StorageSink> sinks = new ArrayList<>();
  private long revision = 1;
  private boolean broken;

  @ParameterizedTest
  @EnumSource
  void aFlawBreaksItsRule(Flaw flaw) {
    flaws.add(flaw);
    Rules.assertBroken(this, flaw.rule, flaw.words);
  }

  @Test
  void everyRuleHasAFlaw() {
    assertThat(Flaw.values())
        .extracting(flaw -> flaw.rule)
        .containsAll(Rules.of(StorageStatsContract.class));
  }

  @AfterEach
  void endThreads() {
    end.countDown();
  }

  @Override
  protected Duration patience() {
    return flaws.isEmpty() ? super.patience() : Rules.PATIENCE;
  }

  @Override
  protected Plugin plugin() {
    return new Plugin() {
      @Override
      public String name() {
        return "wrong";
      }

      @Override
      public List<Setting<?>> settings() {
        return List.of(URL);
      }

      @Override
      public List<StorageStatsProvider> storageStats() {
        return List.of(StorageStatsProvider.of("wrong", WrongStorageTest.this::source));
      }
    };
  }

  private Optional<StorageSource> source(Settings settings) {
    if (flaws.contains(Flaw.CONNECTS_EARLY) && broken) {
      throw Rules.outage();
    }
    if (flaws.contains(Flaw.STARTS_THREAD_EARLY)) {
      Rules.leakThread(end);
    }
    Setting<String> url =
        flaws.contains(Flaw.UNDECLARED_SETTING) ? Setting.text("wrong.other", "") : URL;
    return settings
        .find(flaws.contains(Flaw.ALWAYS_CONFIGURED) ? url.withDefault("here") : url)
        .map(given -> new Source());
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of(URL.name(), "here");
  }

  @Override
  protected void put(String key, int valueBytes) {
    sizes.put(key, valueBytes);
    revision += flaws.contains(Flaw.REUSES_REVISION) ? 0 : 1;
    sinks.forEach(
        sink -> sink.apply(new ChangeBatch().put(key.getBytes(UTF_8), valueBytes, revision)));
  }

  @Override
  protected void delete(String key) {
    sizes.remove(key);
    revision++;
    if (!flaws.contains(Flaw.MISSES_DELETES)) {
      sinks.forEach(sink -> sink.reconcile(KeySet.absolute("", revision, sizes.keySet())));
    }
  }

  @Override
  protected void breakStore() {
    broken = true;
    if (!flaws.contains(Flaw.HIDES_LOSS)) {
      sinks.forEach(sink -> sink.behind("it is down"));
    }
  }

  private final class Source implements StorageSource {
    @Override
    public KeyLayout layout() {
      AtomicInteger calls = new AtomicInteger();
      if (flaws.contains(Flaw.CHANGING_LAYOUT)) {
        return key -> KeyPlace.of("r" + calls.incrementAndGet(), "");
      }
      return flaws.contains(Flaw.PARTIAL_LAYOUT)
          ? key -> KeyPlace.of(new String(key, UTF_8).split("/", -1)[2], "")
          : KeyLayout.byFirstSegment();
    }

    @Override
    public void start(StorageSink sink) {
      if (broken && !flaws.contains(Flaw.EMPTY_IF_UNREADABLE)) {
        throw Rules.outage();
      }
      if (flaws.contains(Flaw.LEAKS_THREAD)) {
        Rules.leakThread(end);
      }
      if (flaws.contains(Flaw.ANNOUNCES_EARLY)) {
        sink.caughtUp(revision);
      }
      sinks.add(sink);
      sizes.forEach(
          (key, size) -> {
            if (size > 0 || !flaws.contains(Flaw.SKIPS_EMPTY_VALUES)) {
              sink.put(key, size, flaws.contains(Flaw.REVISION_ZERO) ? 0 : revision);
            }
          });
      if (!sizes.isEmpty() || !flaws.contains(Flaw.SILENT_IF_EMPTY)) {
        sink.caughtUp(revision);
      }
    }

    @Override
    public List<Advice> advise(long at, Usage totals, StoreFacts facts) {
      return flaws.contains(Flaw.ASSUMES_A_QUOTA)
          ? List.of(Advice.of("Quota", "it is " + facts.quotaBytes().orElseThrow(), List.of()))
          : List.of();
    }
  }
}

package dev.plimsoll.core.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.testkit.ListerContract;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A provider that keeps the contract, and fails it when given any one flaw. */
class WrongListerTest extends ListerContract {
  private static final Setting<String> URL = Setting.text("wrong.url", "");

  enum Flaw {
    ALWAYS_CONFIGURED("offersNoSourceUnlessConfigured", "offered with no settings"),
    CONNECTS_EARLY("opensNothingUntilAsked", "must do no I/O"),
    NO_TYPES("describesTheTypeThatItLists", "types() lacks"),
    WRONG_SCOPE("describesTheTypeThatItLists", "is namespaced"),
    COMMITS_EARLY("firstListIsWhole", "after committing"),
    DROPS_A_FIELD("firstListIsWhole", "the first picture"),
    NAMELESS("firstListIsWhole", "no metadata.name"),
    IGNORES_THE_KIND("typeThatDoesNotExistIsEmpty", "the first picture"),
    DELETES_ELSEWHERE("followsChanges", "after a change"),
    WATCH_NEVER_ENDS("closingOneWatchEndsItAndNoOther", "went on reporting"),
    ENDS_EVERY_WATCH("closingOneWatchEndsItAndNoOther", "after a change"),
    EMPTY_IF_UNREADABLE("unreadableClusterIsAFailureAndNotEmpty", "what it could not read"),
    HIDES_LOSS("saysWhenItLosesTheCluster", "did not say so"),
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
  private final Map<String, Value> objects = new TreeMap<>();
  private final List<ListerSink> sinks = new ArrayList<>();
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
        .containsAll(Rules.of(ListerContract.class));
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
      public List<ListerProvider> listers() {
        return List.of(ListerProvider.of("wrong", WrongListerTest.this::source));
      }
    };
  }

  private Optional<ListerSource> source(Settings settings) {
    if (flaws.contains(Flaw.CONNECTS_EARLY) && broken) {
      throw Rules.outage();
    }
    return settings
        .find(flaws.contains(Flaw.ALWAYS_CONFIGURED) ? URL.withDefault("here") : URL)
        .map(given -> new Source());
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of(URL.name(), "here");
  }

  @Override
  protected ResourceKind kind() {
    return ResourceKind.of("", "ConfigMap");
  }

  @Override
  protected String field() {
    return "data.mark";
  }

  @Override
  protected void put(String name, String value) {
    Value object =
        Value.of(
            Map.of(
                "metadata",
                Map.of("namespace", "shop", flaws.contains(Flaw.NAMELESS) ? "title" : "name", name),
                "data",
                flaws.contains(Flaw.DROPS_A_FIELD) ? Map.of() : Map.of("mark", value)));
    objects.put(name, object);
    sinks.forEach(sink -> sink.put(object));
  }

  @Override
  protected void delete(String name) {
    objects.remove(name);
    sinks.forEach(sink -> sink.delete(flaws.contains(Flaw.DELETES_ELSEWHERE) ? "" : "shop", name));
  }

  @Override
  protected void breakCluster() {
    broken = true;
    objects.clear();
    if (!flaws.contains(Flaw.HIDES_LOSS)) {
      sinks.forEach(sink -> sink.behind("it is down"));
    }
  }

  private final class Source implements ListerSource {
    @Override
    public List<ResourceType> types() {
      return flaws.contains(Flaw.NO_TYPES)
          ? List.of()
          : List.of(
              ResourceType.of(
                  ResourceKind.parse("v1", "ConfigMap"),
                  "configmaps",
                  !flaws.contains(Flaw.WRONG_SCOPE)));
    }

    @Override
    public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
      if (broken && !flaws.contains(Flaw.EMPTY_IF_UNREADABLE)) {
        throw Rules.outage();
      }
      if (flaws.contains(Flaw.LEAKS_THREAD)) {
        Rules.leakThread(end);
      }
      ListerSink.Relist relist = sink.relist();
      if (flaws.contains(Flaw.COMMITS_EARLY)) {
        relist.commit();
      }
      if (kind.equals(kind()) || flaws.contains(Flaw.IGNORES_THE_KIND)) {
        objects.values().forEach(relist::add);
        sinks.add(sink);
      }
      relist.commit();
      return () ->
          sinks.removeIf(
              open ->
                  flaws.contains(Flaw.ENDS_EVERY_WATCH)
                      || (open.equals(sink) && !flaws.contains(Flaw.WATCH_NEVER_ENDS)));
    }
  }
}

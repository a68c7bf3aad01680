package dev.plimsoll.server.internal.parts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachedReportTest {
  private static Result rows(int count) {
    return Result.of(Table.of(Collections.nCopies(count, "row")));
  }

  @Test
  void aGlanceTakesTheLastResultWhileTheNextIsMadeButNotOnceThatHasFailed() {
    Deque<Runnable> runs = new ArrayDeque<>();
    AtomicReference<Supplier<Result>> body = new AtomicReference<>(() -> rows(1));
    CachedReport report = new CachedReport(progress -> body.get().get(), List::of, runs::add);
    assertThat(report.glance(Glance.Renewal.NOW)).isEmpty();
    runs.remove().run();

    body.set(
        () -> {
          throw new PlimsollException(PlimsollException.Code.INVALID_INPUT, "it has gone");
        });
    Glance meanwhile = report.glance(Glance.Renewal.NOW).orElseThrow();
    assertThat(meanwhile.renewing()).isTrue();
    assertThat(meanwhile.result().table().rows()).hasSize(1);

    runs.remove().run();
    assertThatThrownBy(() -> report.glance(Glance.Renewal.NOW)).hasMessage("it has gone");
  }

  @Test
  void aFirstRunIsWaitedForOnlyWhileASourceIsBeingRead() {
    AtomicInteger looks = new AtomicInteger();
    Supplier<List<SourceStatus>> sources =
        () ->
            List.of(
                new SourceStatus(
                    "Pod",
                    looks.incrementAndGet() < 8
                        ? SourceStatus.State.SYNCING
                        : SourceStatus.State.SYNCED,
                    ""));
    Deque<Runnable> runs = new ArrayDeque<>();

    new CachedReport(progress -> rows(1), sources, runs::add).warmUp(() -> true);

    assertThat(runs).as("the run, which has not ended").hasSize(1);
    assertThat(looks.get()).isGreaterThan(8);
  }

  @ParameterizedTest
  @CsvSource({"256, abca", "1024, abc"})
  void recentResultsAreBoundedByTheHeapAndTheirAge(long heapMebibytes, String runs) {
    AtomicLong nanos = new AtomicLong();
    RecentReports<String> recent =
        new RecentReports<>(
            new Ticker() {
              @Override
              public long read() {
                return nanos.get();
              }
            },
            heapMebibytes << 20);
    List<String> made = new ArrayList<>();
    Consumer<String> ask =
        request -> {
          recent
              .get(
                  request,
                  first -> {
                    made.add(first);
                    return new CachedReport(progress -> rows(60_000), List::of, Runnable::run);
                  })
              .start();
          recent.trim();
        };

    List.of("a", "a", "b", "c", "c", "a").forEach(ask);
    assertThat(String.join("", made)).isEqualTo(runs);

    nanos.addAndGet(Duration.ofSeconds(61).toNanos());
    ask.accept("a");
    assertThat(String.join("", made)).isEqualTo(runs + "a");
  }

  @Test
  void itTellsTheLatestStepOfARun() {
    List<String> seen = new ArrayList<>();
    AtomicReference<CachedReport> report = new AtomicReference<>();
    report.set(
        new CachedReport(
            progress -> {
              seen.add(report.get().step());
              progress.accept("Trial 1");
              seen.add(report.get().step());
              return rows(1);
            },
            List::of,
            Runnable::run));
    report.get().glance(Glance.Renewal.NOW);
    report.get().glance(Glance.Renewal.NOW);
    assertThat(seen).containsExactly("", "Trial 1", "", "Trial 1");
  }

  @Test
  void aFirstRunSaysWhichSourceItWaitsFor() {
    List<SourceStatus> sources =
        List.of(
            new SourceStatus("Node", SourceStatus.State.SYNCED, ""),
            new SourceStatus("Pod", SourceStatus.State.SYNCING, ""));
    assertThat(new CachedReport(progress -> rows(1), () -> sources, run -> {}).step())
        .isEqualTo("Waiting for Pod…");
  }
}

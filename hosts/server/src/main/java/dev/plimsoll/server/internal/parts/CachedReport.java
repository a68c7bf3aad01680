package dev.plimsoll.server.internal.parts;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Result;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/*
 * One report with one set of arguments, and its last result. Any thread may ask. The report runs on
 * another thread, one run at a time, so that whoever asks can stop waiting for it.
 *
 * A result is kept for twenty times as long as it took, up to a minute: always fresh on a small
 * cluster, and never a large share of a core on a large one. If a run is slow or cannot reach a
 * source, the last result is given instead, marked as stale. The page only glances: it takes the
 * last result with its age while the next is made, and comes back for that.
 */
final class CachedReport {
  /** The name of the source that marks a result as one to fall back on. */
  static final String SOURCE = "cache";

  private static final int REST = 20;
  private static final long LONGEST_REST = SECONDS.toNanos(60);
  private static final long LEAST_PATIENCE = SECONDS.toNanos(2);
  private static final long PATIENCE_WITHOUT_RESULT = SECONDS.toNanos(5);
  private static final long LOOK_EVERY_MILLIS = 100;
  private static final int CALM_LOOKS = 5;
  private static final long GLANCE_MILLIS = 30;
  private static final long FIRST_GLANCE_MILLIS = 500;
  private static final long LONGEST_COSTLY_REST = SECONDS.toNanos(600);

  private record Answer(
      Result result,
      Instant time,
      List<SourceStatus.State> states,
      long startedAt,
      long took,
      long rest) {
    long age() {
      return System.nanoTime() - startedAt;
    }
  }

  private record Run(CompletableFuture<Answer> answer, long startedAt) {}

  private final Function<Consumer<String>, Result> report;
  private final Supplier<List<SourceStatus>> sources;
  private final Executor threads;
  private volatile @Nullable Answer last;
  private volatile @Nullable PlimsollException lastFailure;
  private volatile String step = "";
  private @Nullable Run current;

  /** The report is given what it tells its progress to. */
  CachedReport(
      Function<Consumer<String>, Result> report,
      Supplier<List<SourceStatus>> sources,
      Executor threads) {
    this.report = report;
    this.sources = sources;
    this.threads = threads;
  }

  /** Starts a run unless the last result will do, and returns what waits for it within a limit. */
  Supplier<Result> request(Duration longest) {
    Run run = refresh();
    return () -> withPresentStates(await(run, longest.toNanos()));
  }

  /**
   * Returns the newest result that there is within a moment, or nothing while the first is made.
   *
   * @throws PlimsollException as the newest run did, unless there is a result to fall back on
   */
  Optional<Glance> glance(Glance.Renewal renewal) {
    Run run =
        refresh(
            switch (renewal) {
              // A first result has no rest, and would be made again by the glance that fetches it.
              case USUAL -> known -> Math.max(known.rest, Math.min(LONGEST_REST, known.took));
              case SPARING -> known -> Math.min(LONGEST_COSTLY_REST, REST * known.took);
              case NOW -> known -> 0;
            });
    try {
      Answer answer =
          run.answer.get(last == null ? FIRST_GLANCE_MILLIS : GLANCE_MILLIS, MILLISECONDS);
      return Optional.of(glanceAt(answer, answer.result, false));
    } catch (TimeoutException e) {
      return meanwhile(run);
    } catch (ExecutionException e) {
      Result stale = lastOr(failureOf(e.getCause()));
      return Optional.of(glanceAt(requireNonNull(last), stale, false));
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private Optional<Glance> meanwhile(Run run) {
    // A first run may wait for a type to be listed, however long that takes, and shows that as its
    // step.
    PlimsollException failure =
        last != null && isOverdue(run, Long.MAX_VALUE)
            ? unavailable("a source is slow to answer")
            : lastFailure;
    if (failure != null) {
      Result stale = lastOr(failure);
      return Optional.of(glanceAt(requireNonNull(last), stale, true));
    }
    return Optional.ofNullable(last).map(known -> glanceAt(known, known.result, true));
  }

  private Glance glanceAt(Answer answer, Result result, boolean renewing) {
    return new Glance(withPresentStates(result), Duration.ofNanos(answer.age()), renewing);
  }

  /**
   * Returns what the run has last said of its progress, or else which sources it may be waiting
   * for.
   */
  String step() {
    String behind =
        sources.get().stream()
            .filter(
                source ->
                    source.state() == SourceStatus.State.SYNCING
                        || source.state() == SourceStatus.State.STALE)
            .map(SourceStatus::name)
            .collect(joining(", "));
    return step.isEmpty() && !behind.isEmpty() ? "Waiting for " + behind + "…" : step;
  }

  /** Returns how many rows its last result has, which stands for the memory that it holds. */
  int rows() {
    Answer known = last;
    return known == null ? 0 : known.result.table().rows().size();
  }

  /**
   * Runs it for the first time, and waits until it has an answer or has only computing left. That
   * is so once every source has been current for a while, in which the run has asked for no other.
   *
   * @param hasBegun says whether the sources that it cannot do without have been asked for
   */
  void warmUp(BooleanSupplier hasBegun) {
    CompletableFuture<Answer> answer = refresh().answer;
    List<SourceStatus.State> before = List.of();
    try {
      for (int calm = 0; calm < CALM_LOOKS; ) {
        try {
          answer.get(LOOK_EVERY_MILLIS, MILLISECONDS);
          return;
        } catch (TimeoutException e) {
          List<SourceStatus.State> now = states();
          boolean isRead = now.stream().allMatch(SourceStatus.State.SYNCED::equals);
          calm = isRead && now.equals(before) && hasBegun.getAsBoolean() ? calm + 1 : 0;
          before = now;
        }
      }
    } catch (ExecutionException e) {
      throw failureOf(e.getCause());
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** Sets a run going, and does not wait for it. */
  void start() {
    refresh();
  }

  private Run refresh() {
    return refresh(Answer::rest);
  }

  private synchronized Run refresh(ToLongFunction<Answer> rest) {
    Answer known = last;
    long now = System.nanoTime();
    if (known != null
        && known.age() < known.took + rest.applyAsLong(known)
        && known.states.equals(states())) {
      return new Run(CompletableFuture.completedFuture(known), now);
    }
    if (current == null || current.answer.isDone()) {
      Run run = new Run(new CompletableFuture<>(), now);
      try {
        threads.execute(() -> run(run));
      } catch (RejectedExecutionException e) {
        run.answer.completeExceptionally(unavailable("too many requests are being answered"));
      }
      current = run;
    }
    return current;
  }

  private void run(Run run) {
    try {
      List<SourceStatus.State> states = states();
      Instant time = Instant.now();
      step = "";
      Result result = report.apply(now -> step = now);
      long took = System.nanoTime() - run.startedAt;
      // One slow run may have waited for a list or a silent server, which says nothing of its cost.
      Answer before = last;
      long rest = before == null ? 0 : Math.min(LONGEST_REST, REST * Math.min(took, before.took));
      Answer answer = new Answer(result, time, states, run.startedAt, took, rest);
      last = answer;
      lastFailure = null;
      run.answer.complete(answer);
    } catch (RuntimeException e) {
      lastFailure = failureOf(e);
      run.answer.completeExceptionally(e);
    } catch (Error e) {
      run.answer.completeExceptionally(e);
      throw e;
    }
  }

  private Result await(Run run, long longest) {
    try {
      while (true) {
        try {
          return run.answer.get(isOverdue(run, longest) ? 0 : LOOK_EVERY_MILLIS, MILLISECONDS)
              .result;
        } catch (TimeoutException e) {
          if (isOverdue(run, longest)) {
            return lastOr(unavailable("a source is slow to answer"));
          }
        }
      }
    } catch (ExecutionException e) {
      return lastOr(failureOf(e.getCause()));
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** With nothing to fall back on, a run is waited for while it can only be computing. */
  private boolean isOverdue(Run run, long longest) {
    long waited = System.nanoTime() - run.startedAt;
    Answer known = last;
    if (known != null) {
      return waited > Math.min(longest, LEAST_PATIENCE + 2 * known.took);
    }
    return waited > longest
        || (waited > PATIENCE_WITHOUT_RESULT
            && states().stream()
                .anyMatch(
                    state ->
                        state == SourceStatus.State.SYNCING || state == SourceStatus.State.STALE));
  }

  private Result lastOr(PlimsollException failure) {
    Answer known = last;
    boolean couldNotLook =
        failure.code() == PlimsollException.Code.UNAVAILABLE
            || failure.code() == PlimsollException.Code.DENIED;
    if (known == null || !couldNotLook) {
      throw failure;
    }
    List<SourceStatus> marked = new ArrayList<>(known.result.sources());
    marked.add(
        new SourceStatus(
            SOURCE,
            SourceStatus.State.STALE,
            "this answer is from "
                + known.time.truncatedTo(ChronoUnit.SECONDS)
                + ", since "
                + failure.getMessage()));
    return known.result.withSources(marked);
  }

  /** A source that has gone stale since the result was made shows as stale at once. */
  private Result withPresentStates(Result result) {
    Map<String, SourceStatus> stale = new HashMap<>();
    sources.get().stream()
        .filter(source -> source.state() == SourceStatus.State.STALE)
        .forEach(source -> stale.put(source.name(), source));
    return result.withSources(
        result.sources().stream()
            .map(source -> stale.getOrDefault(source.name(), source))
            .toList());
  }

  private List<SourceStatus.State> states() {
    return sources.get().stream().map(SourceStatus::state).toList();
  }

  private static PlimsollException failureOf(@Nullable Throwable cause) {
    return cause instanceof PlimsollException known
        ? known
        : new PlimsollException(
            PlimsollException.Code.PLUGIN_FAILED, "the report failed: " + cause, cause);
  }

  private static PlimsollException interrupted() {
    Thread.currentThread().interrupt();
    return unavailable("the server is shutting down");
  }

  private static PlimsollException unavailable(String why) {
    return new PlimsollException(PlimsollException.Code.UNAVAILABLE, why);
  }
}

package dev.plimsoll.server.internal.parts;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.resolver.Reason;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;

/** Does each part's first read in the background, again and again until it works. Thread-safe. */
final class Readiness {
  private static final Logger LOG = System.getLogger(Readiness.class.getName());
  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final Reason UNDER_WAY =
      new Reason(Reason.UNAVAILABLE, "the first read is under way", "");

  private final Set<String> begun = ConcurrentHashMap.newKeySet();
  private final Map<String, Reason> waiting = new ConcurrentSkipListMap<>();
  private final Executor threads;

  Readiness(Executor threads) {
    this.threads = threads;
  }

  void begin(String part, Runnable firstRead) {
    begun.add(part);
    waiting.put(part, UNDER_WAY);
    threads.execute(
        () -> {
          try {
            while (!attempt(part, firstRead)) {
              Thread.sleep(RETRY.toMillis());
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private boolean attempt(String part, Runnable firstRead) {
    try {
      firstRead.run();
      waiting.remove(part);
      return true;
    } catch (RuntimeException | LinkageError | AssertionError e) {
      Reason why =
          e instanceof PlimsollException known
              ? Reason.of(known)
              : new Reason(Reason.PLUGIN_FAILED, "its first read failed: " + e, "");
      if (!why.equals(waiting.put(part, why)) && !Thread.currentThread().isInterrupted()) {
        LOG.log(Level.WARNING, part + " is not served yet: " + why.message());
      }
      return false;
    }
  }

  /** Returns whether a part is being read for the first time, and that has not failed. */
  boolean isUnderWay(String part) {
    return UNDER_WAY.equals(waiting.get(part));
  }

  /** Returns why a part has not been read yet, if it has not. */
  Optional<Reason> obstacle(String part) {
    return Optional.ofNullable(waiting.get(part));
  }

  /**
   * Returns the parts that readiness waits for.
   *
   * @param optional whether to let go of a part that is denied or broken, as long as another works
   */
  List<String> pending(boolean optional) {
    Map<String, Reason> now = new TreeMap<>(waiting);
    if (optional && now.size() < begun.size()) {
      now.values().removeIf(why -> !why.code().equals(Reason.UNAVAILABLE));
    }
    return List.copyOf(now.keySet());
  }
}

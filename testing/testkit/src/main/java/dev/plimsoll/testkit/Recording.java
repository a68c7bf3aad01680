package dev.plimsoll.testkit;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.spi.PlimsollException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a source has told a sink, as a map from names to values. The source's threads write and the
 * test's reads, under this monitor. A breach of the sink's rules is kept for the test's thread.
 */
abstract class Recording<V> {
  private final Duration patience;
  private final Set<String> breaches = new LinkedHashSet<>();
  private @Nullable Map<String, V> first;
  private @Nullable PlimsollException failure;
  private boolean current;

  Recording(Duration patience) {
    this.patience = patience;
  }

  /** Returns the picture as it is now. */
  abstract Map<String, V> picture();

  /** Asks for what the source reports only when asked. No lock is held. */
  void poll() {}

  public synchronized void behind(String why) {
    require(!why.isBlank(), "it said that it was behind, but not why");
    current = false;
  }

  public synchronized void failed(PlimsollException cause) {
    require(cause.code() != PLUGIN_FAILED, "it reported a bug of its own: " + cause.getMessage());
    failure = cause;
    current = false;
  }

  /** Notes that the source has called the picture whole. */
  synchronized void whole() {
    current = true;
    if (first == null) {
      first = picture();
    }
  }

  synchronized void require(boolean rule, String breach) {
    if (!rule) {
      breaches.add(breach);
    }
  }

  /** Waits for the first picture, which must not have been announced before it was whole. */
  void expectFirst(Map<String, V> expected) throws InterruptedException {
    await(() -> assertTrue(first != null, "it gave no picture; its last failure was " + failure));
    check(() -> assertEquals(expected, first, "the first picture"));
  }

  void expect(Map<String, V> expected) throws InterruptedException {
    Runnable caughtUp =
        () -> {
          assertEquals(expected, picture(), "the picture after a change");
          assertTrue(current, "it did not say that it had caught up");
        };
    Eventually.holds(
        patience,
        () -> {
          poll();
          check(caughtUp);
        });
  }

  void expectFailure() throws InterruptedException {
    await(() -> assertTrue(failure != null || first != null, "it did not report the failure"));
    check(() -> assertTrue(first == null, "it gave a picture of what it could not read"));
  }

  void expectBehind() throws InterruptedException {
    await(() -> assertTrue(!current, "it lost its source, and did not say so"));
  }

  private void await(Runnable assertion) throws InterruptedException {
    Eventually.holds(
        patience,
        () -> {
          synchronized (this) {
            if (breaches.isEmpty()) {
              assertion.run();
            }
          }
        });
    check(() -> {});
  }

  private synchronized void check(Runnable assertion) {
    assertTrue(breaches.isEmpty(), () -> String.join("; ", breaches));
    assertion.run();
  }
}

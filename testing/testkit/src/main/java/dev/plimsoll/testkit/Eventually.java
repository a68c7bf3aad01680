package dev.plimsoll.testkit;

import java.time.Duration;

/** Waits for what another thread is to bring about. */
final class Eventually {
  /** How long a contract waits, unless told otherwise. Only a test that fails waits so long. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final long PAUSE_MILLIS = 10;

  private Eventually() {}

  /** Repeats an assertion until it holds, or fails as it last did. */
  static void holds(Duration patience, Runnable assertion) throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      try {
        assertion.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() - start > patience.toNanos()) {
          throw e;
        }
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }
}

package dev.plimsoll.toolkit;

import java.util.concurrent.ThreadFactory;

/** Makes every background thread, so that each has a name and none keeps the JVM alive. */
public final class DaemonThreads {
  private DaemonThreads() {}

  /**
   * Returns a factory of threads named {@code plimsoll-} and then the job, such as {@code feed}.
   */
  public static ThreadFactory named(String job) {
    return task -> {
      Thread thread = new Thread(task, "plimsoll-" + job);
      thread.setDaemon(true);
      return thread;
    };
  }
}

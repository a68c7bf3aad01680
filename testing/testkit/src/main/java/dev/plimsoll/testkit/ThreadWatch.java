package dev.plimsoll.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Tells the threads that some code starts from all others, by running it in a group of its own. */
final class ThreadWatch {
  private final ThreadGroup group = new ThreadGroup("under-test");

  /** Runs the code to its end, and returns or throws what it does. */
  <T> T call(Callable<T> code) throws Exception {
    FutureTask<T> task = new FutureTask<>(code);
    Thread thread = new Thread(group, task, "contract");
    thread.setDaemon(true);
    thread.start();
    thread.join();
    try {
      return task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  /** Fails if a thread that the code started is alive. The JDK's shared pools do not count. */
  void assertNoneAlive(String when) {
    List<String> alive =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> group.parentOf(thread.getThreadGroup()))
            .map(Thread::getName)
            .filter(
                name ->
                    !name.startsWith("ForkJoinPool.commonPool")
                        && !name.equals("CompletableFutureDelayScheduler"))
            .sorted()
            .toList();
    assertEquals(List.of(), alive, "threads that are alive " + when);
  }
}

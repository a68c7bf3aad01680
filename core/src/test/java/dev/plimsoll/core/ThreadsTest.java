package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.toolkit.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ThreadsTest {
  private final OutOfMemoryError error = new OutOfMemoryError("thrown by a test");

  @Test
  void anErrorFailsTheSourceAndThenReachesTheThreadsHandler() throws Exception {
    CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
    try (Plimsoll plimsoll = Plimsoll.builder().feedStorage(KeyLayout.byFirstSegment()).start();
        Threads worker = Threads.single("etcd", "test")) {
      worker.run(
          plimsoll.storageSink()::failed,
          () -> {
            Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> uncaught.complete(e));
            throw error;
          });

      assertThat(uncaught.get(1, TimeUnit.MINUTES)).isSameAs(error);
      assertThat(plimsoll.storage().status().message()).contains("do not fit in the heap");
    }
  }

  @Test
  void anErrorOfASubmittedTaskIsRethrownAsItIs() {
    try (Threads worker = Threads.single("etcd", "test")) {
      Future<Object> task =
          worker.submit(
              () -> {
                throw error;
              });
      assertThatThrownBy(() -> Threads.resultOf(task)).isSameAs(error);
    }
  }
}

package dev.plimsoll.etcd.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import io.etcd.jetcd.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JetcdWatchTest {
  @Test
  @RealServers
  void aFullQueueEndsTheWatchAfterWhatItHolds(Etcd etcd) {
    long first = etcd.put("/a", 1);
    try (Client client = Client.builder().endpoints(etcd.endpoint()).build();
        JetcdWatch watch = new JetcdWatch(Failures.ofHostClient(), 3)) {
      watch.start(client, Backend.ETCD, first);
      await()
          .pollInterval(Duration.ofMillis(20))
          .until(() -> etcd.put("/a", 1) > 0 && watch.hasEnded());

      List<Long> revisions = new ArrayList<>();
      assertThatThrownBy(
              () -> {
                while (true) {
                  watch
                      .next(Duration.ofSeconds(10))
                      .orElseThrow()
                      .changes()
                      .forEach(change -> revisions.add(change.revision()));
                }
              })
          .hasMessageContaining("faster than they could be applied");
      assertThat(revisions).startsWith(first, first + 1, first + 2).isSorted();
    }
  }
}

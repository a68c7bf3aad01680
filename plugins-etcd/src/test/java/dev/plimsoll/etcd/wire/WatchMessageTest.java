package dev.plimsoll.etcd.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.WatchResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchMessageTest {
  private static KeyValue put(String key, long created, long revision, int bytes) {
    return KeyValue.newBuilder()
        .setKey(ByteString.copyFromUtf8(key))
        .setCreateRevision(created)
        .setModRevision(revision)
        .setValue(ByteString.copyFromUtf8("v".repeat(bytes)))
        .setLease(7)
        .build();
  }

  @Test
  void itReadsWhatTheGeneratedCodeDoesAndChecksumsOnlyTheLastValues() throws IOException {
    KeyValue early = put("a", 5, 5, 3_000);
    KeyValue large = put("b", 2, 6, 1 << 20);
    KeyValue empty = put("c", 8, 8, 0);
    WatchResponse response =
        WatchResponse.newBuilder()
            .addEvents(Event.newBuilder().setKv(early))
            .addEvents(Event.newBuilder().setKv(large))
            .addEvents(Event.newBuilder().setType(Event.EventType.DELETE).setKv(put("a", 0, 7, 0)))
            .addEvents(Event.newBuilder().setKv(empty))
            .build();

    List<KeyChange> changes =
        WatchMessage.read(new ByteArrayInputStream(response.toByteArray())).changes();

    assertThat(changes)
        .containsExactly(
            new KeyChange(early.getKey(), 5, 3_000, KeyChange.UNREAD, 1),
            KeyChange.of(large),
            KeyChange.ofDelete(early.getKey(), 7),
            KeyChange.of(empty));
  }
}

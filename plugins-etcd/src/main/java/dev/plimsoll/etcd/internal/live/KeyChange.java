package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.KeyValue;
import java.util.zip.CRC32C;

/**
 * What one write did to a key. The value is not kept, only its size and checksum.
 *
 * @param keysAdded 1 for a create, 0 for an update and -1 for a delete
 */
record KeyChange(ByteString key, long revision, int valueBytes, long checksum, int keysAdded) {
  static KeyChange of(KeyValue put) {
    CRC32C checksum = new CRC32C();
    checksum.update(put.getValue().asReadOnlyByteBuffer());
    return new KeyChange(
        put.getKey(),
        put.getModRevision(),
        put.getValue().size(),
        checksum.getValue(),
        put.getCreateRevision() == put.getModRevision() ? 1 : 0);
  }

  static KeyChange of(Event event) {
    return event.getType() == Event.EventType.DELETE ? ofDelete(event.getKv()) : of(event.getKv());
  }

  static KeyChange ofDelete(KeyValue deleted) {
    return new KeyChange(deleted.getKey(), deleted.getModRevision(), 0, 0, -1);
  }

  boolean isDelete() {
    return keysAdded < 0;
  }
}

package dev.plimsoll.etcd.wire;

import com.google.protobuf.ByteString;
import dev.plimsoll.spi.storage.ChangeBatch;
import io.etcd.jetcd.api.KeyValue;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * What one write did to a key. The value is not kept, only its size and checksum.
 *
 * @param keysAdded 1 for a create, 0 for an update and -1 for a delete
 */
public record KeyChange(
    ByteString key, long revision, int valueBytes, long checksum, int keysAdded) {
  /** Stands for the checksum of a value that was skipped. */
  static final long UNREAD = -1;

  public static KeyChange of(KeyValue put) {
    return new KeyChange(
        put.getKey(),
        put.getModRevision(),
        put.getValue().size(),
        checksumOf(put.getValue().asReadOnlyByteBuffer()),
        put.getCreateRevision() == put.getModRevision() ? 1 : 0);
  }

  public static KeyChange ofDelete(ByteString key, long revision) {
    return new KeyChange(key, revision, 0, 0, -1);
  }

  static long checksumOf(ByteBuffer value) {
    CRC32C checksum = new CRC32C();
    checksum.update(value);
    return checksum.getValue();
  }

  public boolean isDelete() {
    return keysAdded < 0;
  }

  public boolean hasChecksum() {
    return checksum != UNREAD;
  }

  /** Returns some changes as the ledger takes them. */
  public static ChangeBatch batchOf(List<KeyChange> changes) {
    ChangeBatch batch = new ChangeBatch();
    for (KeyChange change : changes) {
      if (change.isDelete()) {
        batch.delete(change.key.toByteArray(), change.revision);
      } else {
        batch.put(change.key.toByteArray(), change.valueBytes, change.revision);
      }
    }
    return batch;
  }
}

package dev.plimsoll.etcd.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.WatchResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One response of a watch, without its values. They are skipped where they arrive, but for the last
 * few, whose checksums tell later whether etcd still has the same history.
 *
 * @param isFragment whether the last revision may continue in the next message
 * @param cancellation why etcd has ended the watch, if it has
 */
public record WatchMessage(
    List<KeyChange> changes,
    boolean isFragment,
    boolean isCompacted,
    Optional<String> cancellation) {

  /** The number of a field that jetcd's messages lack. */
  private static final int FRAGMENT = 7;

  /** A value gets its checksum if no more than this follows it. */
  private static final int TAIL_BYTES = 16 << 10;

  /** Enough for all of an event but its value. */
  private static final int BUFFER_BYTES = 256;

  /** Reads a whole message, from a stream that knows how much it holds, as gRPC's do. */
  public static WatchMessage read(InputStream message) throws IOException {
    int tail = message.available() - TAIL_BYTES;
    CodedInputStream in = CodedInputStream.newInstance(message, BUFFER_BYTES);
    List<KeyChange> changes = new ArrayList<>();
    boolean isFragment = false;
    boolean isCompacted = false;
    boolean isCancelled = false;
    String reason = "";
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case WatchResponse.EVENTS_FIELD_NUMBER -> changes.add(readEvent(in, tail));
        case FRAGMENT -> isFragment = in.readBool();
        case WatchResponse.COMPACT_REVISION_FIELD_NUMBER -> isCompacted = in.readInt64() != 0;
        case WatchResponse.CANCELED_FIELD_NUMBER -> isCancelled = in.readBool();
        case WatchResponse.CANCEL_REASON_FIELD_NUMBER -> reason = in.readString();
        default -> in.skipField(tag);
      }
    }
    return new WatchMessage(
        changes, isFragment, isCompacted, isCancelled ? Optional.of(reason) : Optional.empty());
  }

  private static KeyChange readEvent(CodedInputStream in, int tail) throws IOException {
    boolean isDelete = false;
    KeyChange change = null;
    int outer = in.pushLimit(in.readRawVarint32());
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case Event.TYPE_FIELD_NUMBER -> isDelete = in.readEnum() == Event.EventType.DELETE_VALUE;
        case Event.KV_FIELD_NUMBER -> change = readPut(in, tail);
        default -> in.skipField(tag);
      }
    }
    in.popLimit(outer);
    if (change == null) {
      throw new IOException("an event has no key");
    }
    return isDelete ? KeyChange.ofDelete(change.key(), change.revision()) : change;
  }

  private static KeyChange readPut(CodedInputStream in, int tail) throws IOException {
    ByteString key = ByteString.EMPTY;
    long created = 0;
    long revision = 0;
    int valueBytes = 0;
    long checksum = 0;
    int outer = in.pushLimit(in.readRawVarint32());
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case KeyValue.KEY_FIELD_NUMBER -> key = in.readBytes();
        case KeyValue.CREATE_REVISION_FIELD_NUMBER -> created = in.readInt64();
        case KeyValue.MOD_REVISION_FIELD_NUMBER -> revision = in.readInt64();
        case KeyValue.VALUE_FIELD_NUMBER -> {
          valueBytes = in.readRawVarint32();
          if (in.getTotalBytesRead() + valueBytes >= tail) {
            checksum = KeyChange.checksumOf(ByteBuffer.wrap(in.readRawBytes(valueBytes)));
          } else {
            checksum = KeyChange.UNREAD;
            in.skipRawBytes(valueBytes);
          }
        }
        default -> in.skipField(tag);
      }
    }
    in.popLimit(outer);
    return new KeyChange(key, revision, valueBytes, checksum, created == revision ? 1 : 0);
  }
}

package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.ResponseHeader;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * etcd's answer to a range request, with each value's size in place of the value. Values are
 * skipped where they arrive, so a scan never has them on the heap.
 *
 * @param count the keys in the whole range
 * @param bytes the size of the answer
 */
record SizedPage(ResponseHeader header, List<Entry> entries, boolean more, long count, int bytes) {
  record Entry(ByteString key, int valueBytes, long revision) {}

  static final MethodDescriptor<RangeRequest, SizedPage> RANGE =
      ResponseReader.of(
          KVGrpc.getRangeMethod(),
          message -> readPage(CodedInputStream.newInstance(message, 1 << 10)));

  private static SizedPage readPage(CodedInputStream in) throws IOException {
    ResponseHeader header = ResponseHeader.getDefaultInstance();
    List<Entry> entries = new ArrayList<>();
    boolean more = false;
    long count = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case RangeResponse.HEADER_FIELD_NUMBER -> header = ResponseHeader.parseFrom(in.readBytes());
        case RangeResponse.KVS_FIELD_NUMBER -> entries.add(readEntry(in));
        case RangeResponse.MORE_FIELD_NUMBER -> more = in.readBool();
        case RangeResponse.COUNT_FIELD_NUMBER -> count = in.readInt64();
        default -> in.skipField(tag);
      }
    }
    return new SizedPage(header, entries, more, count, in.getTotalBytesRead());
  }

  private static Entry readEntry(CodedInputStream in) throws IOException {
    ByteString key = ByteString.EMPTY;
    int valueBytes = 0;
    long revision = 0;
    int outer = in.pushLimit(in.readRawVarint32());
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case KeyValue.KEY_FIELD_NUMBER -> key = in.readBytes();
        case KeyValue.MOD_REVISION_FIELD_NUMBER -> revision = in.readInt64();
        case KeyValue.VALUE_FIELD_NUMBER -> {
          valueBytes = in.readRawVarint32();
          in.skipRawBytes(valueBytes);
        }
        default -> in.skipField(tag);
      }
    }
    in.popLimit(outer);
    return new Entry(key, valueBytes, revision);
  }
}

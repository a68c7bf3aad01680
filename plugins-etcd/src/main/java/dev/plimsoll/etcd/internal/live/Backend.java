package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.ResponseHeader;

/** What serves etcd's API, and the range of keys that asks it for all that it holds. */
enum Backend {
  /** In etcd, the range from the zero byte to the zero byte is every key. */
  ETCD("\0", "\0"),

  /**
   * kine, which k3s runs over a SQL database, serves only ranges that are a prefix ending in a
   * slash, and answers any other with no keys. Every key of Kubernetes' objects starts with a
   * slash.
   */
  KINE("/", "0");

  final ByteString rangeStart;
  final ByteString rangeEnd;

  Backend(String rangeStart, String rangeEnd) {
    this.rangeStart = ByteString.copyFromUtf8(rangeStart);
    this.rangeEnd = ByteString.copyFromUtf8(rangeEnd);
  }

  /** kine reports an etcd version, but puts no cluster and no member in its headers. */
  static Backend thatSent(ResponseHeader header) {
    return header.getClusterId() == 0 && header.getMemberId() == 0 ? KINE : ETCD;
  }
}

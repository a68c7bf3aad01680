package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;

/** A part of an array, which is not copied. Its text never shows the bytes. */
public final class Bytes {
  static final Bytes EMPTY = of(new byte[0]);

  private final byte[] array;
  private final int offset;
  private final int length;

  Bytes(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = Objects.checkFromIndexSize(offset, length, array.length);
    this.length = length;
  }

  /** Wraps a whole array. */
  public static Bytes of(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  /** Wraps the start of an array. */
  public static Bytes of(byte[] array, int length) {
    return new Bytes(array, 0, length);
  }

  /** Returns the number of bytes. */
  public int length() {
    return length;
  }

  Bytes slice(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    return new Bytes(array, offset + from, to - from);
  }

  boolean startsWith(byte[] prefix) {
    return length >= prefix.length
        && Arrays.equals(array, offset, offset + prefix.length, prefix, 0, prefix.length);
  }

  String text() {
    return new String(array, offset, length, UTF_8);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(array, offset, length);
  }

  CodedInputStream protobuf() {
    return CodedInputStream.newInstance(array, offset, length);
  }

  /** Returns a parser whose byte offsets count from the start of this part. */
  JsonParser parser(TokenStreamFactory format) {
    return format.createParser(ObjectReadContext.empty(), array, offset, length);
  }

  /** Returns the contents of a delimited field of this protobuf message; empty if it is absent. */
  Bytes field(int tag) throws IOException {
    CodedInputStream in = protobuf();
    for (int next = in.readTag(); next != 0; next = in.readTag()) {
      if (next == tag) {
        int size = in.readRawVarint32();
        in.skipRawBytes(size);
        return slice(in.getTotalBytesRead() - size, in.getTotalBytesRead());
      }
      in.skipField(next);
    }
    return slice(0, 0);
  }

  /** Returns where a slice of this part begins in it. */
  int indexOf(Bytes slice) {
    return slice.offset - offset;
  }
}

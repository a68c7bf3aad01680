package dev.plimsoll.formats.codec;

import java.io.IOException;
import java.io.InputStream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Feeds a JSON parser, and keeps enough of what it has fed to give the bytes of one value. */
final class RetainingStream extends InputStream {
  private final InputStream in;
  private byte[] buffer = new byte[1 << 14];
  private int length;

  // Offsets in the stream: of the buffer's first byte, and of the first that may still be wanted.
  private long buffered;
  private long wanted;

  RetainingStream(InputStream in) {
    this.in = in;
  }

  /**
   * Moves the parser past the object at whose start it stands. The bytes last until it moves on.
   */
  Bytes takeObject(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new IOException("an item is not an object");
    }
    long start = parser.currentTokenLocation().getByteOffset();
    wanted = TreeReader.skipValue(parser);
    return new Bytes(buffer, (int) (start - buffered), (int) (wanted - start));
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int most) throws IOException {
    int count = in.read(into, offset, most);
    if (count > 0) {
      makeRoom(count);
      System.arraycopy(into, offset, buffer, length, count);
      length += count;
    }
    return count;
  }

  private void makeRoom(int count) throws IOException {
    if (length + count <= buffer.length) {
      return;
    }
    int unwanted = (int) (wanted - buffered);
    length -= unwanted;
    if (length > Frames.LARGEST) {
      throw Frames.tooLarge();
    }
    byte[] room = length + count > buffer.length ? new byte[2 * (length + count)] : buffer;
    System.arraycopy(buffer, unwanted, room, 0, length);
    buffer = room;
    buffered = wanted;
  }
}

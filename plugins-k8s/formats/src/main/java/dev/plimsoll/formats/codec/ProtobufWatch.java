package dev.plimsoll.formats.codec;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Reads a watch in protobuf as it arrives. Each event follows its length in four bytes, and holds
 * its object in an envelope.
 */
public final class ProtobufWatch {
  static final String ERROR = "ERROR";

  private static final Schema.Message EVENT = Schema.message("meta.v1.WatchEvent");
  private static final int TYPE = EVENT.field("type").tag();
  private static final int OBJECT = EVENT.field("object").tag();
  private static final int RAW = Schema.message(EVENT.field("object").type()).field("raw").tag();

  /** Takes the events of a watch, each of whose objects is valid only during the call. */
  interface Events {
    void changed(String type, Envelope object) throws IOException;
  }

  private ProtobufWatch() {}

  /** Waits for a watch's first byte, and returns whether it begins a length. It stays unread. */
  public static boolean isProtobuf(BufferedInputStream body) throws IOException {
    return peek(body) <= Frames.LARGEST >> 24;
  }

  /**
   * Passes on each event's type and the wanted fields of its object, until the stream ends. The
   * object of an ERROR has the code and the message of its {@code Status}.
   *
   * @throws UnknownFieldException if only JSON can give all that is wanted
   */
  public static void read(
      BufferedInputStream body, Projection fields, BiConsumer<String, Value> events)
      throws IOException {
    Decoder decoder = new Decoder(fields);
    forEachFrame(body, frame -> decoder.read(frame, events));
  }

  /** Decodes the wanted fields of one event at a time. Not thread-safe. */
  public static final class Decoder {
    private final Projection fields;
    private final Map<ResourceKind, MessageReader> readers = new HashMap<>();

    /** Creates a decoder of these fields. */
    public Decoder(Projection fields) {
      this.fields = fields;
    }

    /** Reads an event, without the length before it. */
    public void read(Bytes frame, BiConsumer<String, Value> events) throws IOException {
      readFrame(
          frame,
          (type, object) -> {
            MessageReader reader =
                readers.computeIfAbsent(
                    object.kind(), kind -> MessageReader.forLister(kind, fields));
            events.accept(type, Value.of(reader.read(object.message())));
          },
          status -> events.accept(ERROR, status));
    }
  }

  /** Passes on each object undecoded, and the status with which a watch fails. */
  static void read(BufferedInputStream body, Events events, Consumer<Value> failure)
      throws IOException {
    forEachFrame(body, frame -> readFrame(frame, events, failure));
  }

  private static void forEachFrame(BufferedInputStream body, ProtobufList.Items each)
      throws IOException {
    DataInputStream lengths = new DataInputStream(body);
    Frames frames = new Frames(body);
    while (peek(body) >= 0) {
      each.accept(frames.next(lengths.readInt()));
    }
  }

  private static void readFrame(Bytes frame, Events events, Consumer<Value> failure)
      throws IOException {
    String type = frame.field(TYPE).text();
    Bytes object = frame.field(OBJECT).field(RAW);
    if (type.equals(ERROR)) {
      failure.accept(ServedObjects.statusIn(object));
    } else {
      events.changed(type, Envelope.open(object));
    }
  }

  private static int peek(BufferedInputStream body) throws IOException {
    body.mark(1);
    int next = body.read();
    body.reset();
    return next;
  }
}

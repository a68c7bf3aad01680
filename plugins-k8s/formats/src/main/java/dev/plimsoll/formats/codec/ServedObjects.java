package dev.plimsoll.formats.codec;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamReadException;

/**
 * Reads lists and watches as they arrive, in protobuf or JSON, as objects whose stored form is
 * known. It holds one object at a time.
 */
public final class ServedObjects {
  private static final String JSON = "application/json";
  private static final Set<String> STORED_AS_JSON =
      Set.of("apiextensions.k8s.io", "apiregistration.k8s.io");

  private static final int BUFFER = 1 << 14;

  /** Takes the objects of a list. */
  public interface Items {
    /** Takes one object. */
    void accept(ServedObject object) throws IOException;
  }

  /** Takes the events of a watch. */
  public interface Events {
    /** Takes an event whose type is ADDED, MODIFIED, DELETED or BOOKMARK. */
    void changed(String type, ServedObject object);

    /** Takes the {@code Status} with which the server ends a watch that has failed. */
    void failed(Value status);
  }

  private ServedObjects() {}

  /** Returns the Accept header that gets a kind in the format in which it is stored. */
  public static String accept(ResourceKind kind) {
    return STORED_AS_JSON.contains(kind.group()) ? JSON : ProtobufList.MEDIA_TYPE + "," + JSON;
  }

  /** Passes on the objects of one page, and returns the page's metadata. */
  public static Value readList(InputStream body, ResourceKind kind, Items items)
      throws IOException {
    BufferedInputStream in = new BufferedInputStream(body, BUFFER);
    return ProtobufList.isProtobuf(in)
        ? ProtobufList.read(
            in, head -> {}, listed -> item -> items.accept(ServedProtobuf.of(listed, item)))
        : readJsonList(new RetainingStream(in), kind, items);
  }

  /** Passes on each event until the stream ends. */
  public static void readWatch(InputStream body, ResourceKind kind, Events events)
      throws IOException {
    BufferedInputStream in = new BufferedInputStream(body, BUFFER);
    if (ProtobufWatch.isProtobuf(in)) {
      ProtobufWatch.read(
          in,
          (type, object) ->
              events.changed(type, ServedProtobuf.of(object.kind(), object.message())),
          events::failed);
    } else {
      readJsonWatch(new RetainingStream(in), kind, events);
    }
  }

  private static Value readJsonList(RetainingStream in, ResourceKind kind, Items items)
      throws IOException {
    try (JsonParser parser = TreeReader.JSON.createParser(ObjectReadContext.empty(), in)) {
      Value metadata = Value.of(null);
      boolean hasItems = false;
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
        hasItems |= name.equals("items");
        if (name.equals("items") && isArray) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.accept(ServedJson.of(kind, in.takeObject(parser)));
          }
        } else if (name.equals("metadata")) {
          metadata = Value.of(TreeReader.read(parser, Projection.ALL, Audience.STORAGE));
        } else {
          parser.skipChildren();
        }
      }
      if (!hasItems) {
        throw new IOException("the answer is not a list");
      }
      return metadata;
    } catch (StreamReadException e) {
      throw undecodable();
    }
  }

  /** The server writes an event's type before its object. */
  private static void readJsonWatch(RetainingStream in, ResourceKind kind, Events events)
      throws IOException {
    try (JsonParser parser = TreeReader.JSON.createParser(ObjectReadContext.empty(), in)) {
      while (parser.nextToken() != null) {
        String type = "";
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          parser.nextToken();
          if (name.equals("type")) {
            type = parser.getString();
          } else if (!name.equals("object")) {
            parser.skipChildren();
          } else if (type.equals(ProtobufWatch.ERROR)) {
            events.failed(statusIn(in.takeObject(parser)));
          } else {
            events.changed(type, ServedJson.of(kind, in.takeObject(parser)));
          }
        }
      }
    } catch (StreamReadException e) {
      throw undecodable();
    }
  }

  /**
   * Returns the code and the message of a {@code Status}, which is in the format that was asked
   * for.
   */
  public static Value statusIn(Bytes status) throws IOException {
    Projection fields = Projection.of("code", "message");
    return Value.of(
        status.startsWith(Envelope.MAGIC)
            ? MessageReader.of(Schema.message("meta.v1.Status"), fields, Audience.STORAGE)
                .read(Envelope.open(status).message())
            : TreeReader.readObject(status, fields));
  }

  /** It has no cause, because a parser's exception quotes what it read. */
  private static IOException undecodable() {
    return new IOException("the answer is cut short, or is not JSON");
  }
}

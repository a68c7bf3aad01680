package dev.plimsoll.k8s.internal.watch;

import dev.plimsoll.spi.lister.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One wire format of lists and watches. Whatever the format, objects come out as JSON trees. */
interface Decoder {

  /** Returns the Accept header for a list, or for a watch. */
  String accept(boolean list);

  /** Passes on a page's metadata and each item, as they arrive, and returns the metadata too. */
  Value readList(InputStream body, Consumer<Value> head, Consumer<Value> items) throws IOException;

  /** Passes on each event's type and object as it arrives, until the stream ends. */
  void readWatch(InputStream body, BiConsumer<String, Value> events) throws IOException;
}

package dev.plimsoll.etcd.internal.live;

import dev.plimsoll.formats.codec.Bytes;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredValue;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RangeResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Reads every value at one revision, on the caller's thread and over a connection of its own. It
 * holds one page at a time.
 */
final class LiveValues {
  private final KeyLayout layout;
  private final Predicate<KeyPlace> wanted;
  private final StoredValueDecoder decoder;
  private final Consumer<StoredValue> visitor;
  private boolean visited;

  LiveValues(
      KeyLayout layout,
      Predicate<KeyPlace> wanted,
      Projection fields,
      Consumer<StoredValue> visitor) {
    this.layout = layout;
    this.wanted = wanted;
    this.decoder = new StoredValueDecoder(fields);
    this.visitor = visitor;
  }

  /**
   * Moves on to the next member only while no value has been passed on, so that none comes twice.
   */
  void readFromAnyMember(Connector connector) {
    for (int route = 0; ; route++) {
      try (Connection etcd = connector.open(route)) {
        read(etcd);
        return;
      } catch (PlimsollException e) {
        if (visited || route == connector.routes() - 1) {
          throw e;
        }
      }
    }
  }

  private void read(Connection etcd) {
    Duration timeout = etcd.timeouts.request();
    Pager pager =
        new Pager(
            etcd, etcd.currentRevision(timeout), request -> visit(etcd.range(request, timeout)));
    while (pager.next().isPresent()) {
      // Fetching a page has passed on its values.
    }
  }

  /** Passes on a page's values, and returns the page without them. */
  private SizedPage visit(RangeResponse page) {
    List<SizedPage.Entry> entries = new ArrayList<>();
    for (KeyValue entry : page.getKvsList()) {
      byte[] key = entry.getKey().toByteArray();
      KeyPlace place = layout.place(key);
      if (wanted.test(place)) {
        visited = true;
        visitor.accept(
            decoder.decode(
                key, place, Bytes.of(entry.getValue().toByteArray()), entry.getModRevision()));
      }
      entries.add(
          new SizedPage.Entry(entry.getKey(), entry.getValue().size(), entry.getModRevision()));
    }
    return new SizedPage(
        page.getHeader(), entries, page.getMore(), page.getCount(), page.getSerializedSize());
  }
}

package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import dev.plimsoll.spi.storage.Reload;
import io.etcd.jetcd.api.RangeRequest;
import java.util.Optional;

/** Lists every key at one revision, in pages. */
final class Scan {
  private final Connection etcd;
  private final Reload reload;

  Scan(Connection etcd, Reload reload) {
    this.etcd = etcd;
    this.reload = reload;
  }

  /** Fills the reload, and leaves the commit to the caller. */
  Position run() {
    Pager pager = new Pager(etcd::sizes);
    SizedPage page = pager.nextPage(0);
    long clusterId = page.header().getClusterId();
    long revision = page.header().getRevision();
    long total = page.count();
    long done = 0;
    SizedPage.Entry newest = null;
    while (true) {
      for (SizedPage.Entry entry : page.entries()) {
        reload.put(entry.key().toByteArray(), entry.valueBytes(), entry.revision());
        newest = newest == null || entry.revision() > newest.revision() ? entry : newest;
      }
      done += page.entries().size();
      reload.progress(done, total);
      if (!pager.turn(page)) {
        return new Position(
            clusterId,
            revision,
            done,
            Optional.ofNullable(newest).flatMap(entry -> witness(entry.key(), revision)));
      }
      page = pager.nextPage(revision);
    }
  }

  /** Fetches the one value whose checksum the position keeps. */
  private Optional<Position.Change> witness(ByteString key, long revision) {
    return etcd
        .range(RangeRequest.newBuilder().setKey(key).setRevision(revision))
        .getKvsList()
        .stream()
        .map(Position.Change::of)
        .findFirst();
  }
}

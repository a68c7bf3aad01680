package dev.plimsoll.etcd.internal.live;

import dev.plimsoll.etcd.wire.KeyChange;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.toolkit.Threads;
import io.etcd.jetcd.api.RangeRequest;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Lists the size of every value at one revision. Each page is fetched while the last is added. */
final class RangeScan {
  private final Reload reload;
  private long clusterId;
  private long total;
  private long done;
  private SizedPage.@Nullable Entry newest;

  private RangeScan(Reload reload) {
    this.reload = reload;
  }

  /** Fills the reload, and leaves the commit to the caller. */
  static WatchPosition list(Connection etcd, Reload reload) {
    // The revision is fixed before the first page, whose header kine may stamp with a later one.
    long revision = etcd.currentRevision(etcd.timeouts.request());
    RangeScan scan = new RangeScan(reload);
    Pager pager = new Pager(etcd, revision, etcd::sizes);
    try (Threads fetcher = Threads.single("etcd", "etcd-pages")) {
      for (Optional<SizedPage> page = pager.next(); page.isPresent(); ) {
        Future<Optional<SizedPage>> next = fetcher.submit(pager::next);
        scan.add(page.get());
        page = Threads.resultOf(next);
      }
    }
    return new WatchPosition(
        scan.clusterId,
        revision,
        scan.done,
        Optional.ofNullable(scan.newest).flatMap(entry -> lastChangeOf(etcd, entry, revision)));
  }

  private void add(SizedPage page) {
    clusterId = page.header().getClusterId();
    // The first page's count is that of all keys, and later ones count only what is left.
    total = Math.max(total, page.count());
    for (SizedPage.Entry entry : page.entries()) {
      reload.put(entry.key().toByteArray(), entry.valueBytes(), entry.revision());
      newest = newest == null || entry.revision() > newest.revision() ? entry : newest;
    }
    done += page.entries().size();
    reload.progress(done, total);
  }

  /** Fetches the one value whose checksum the position keeps. */
  private static Optional<KeyChange> lastChangeOf(
      Connection etcd, SizedPage.Entry entry, long revision) {
    return etcd
        .range(RangeRequest.newBuilder().setKey(entry.key()).setRevision(revision))
        .getKvsList()
        .stream()
        .map(KeyChange::of)
        .findFirst();
  }
}

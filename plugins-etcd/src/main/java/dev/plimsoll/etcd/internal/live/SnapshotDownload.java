package dev.plimsoll.etcd.internal.live;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.etcd.internal.snapshot.DatabaseFile;
import dev.plimsoll.etcd.internal.snapshot.EtcdDatabase;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.Reload;
import java.io.IOException;

/** Reads a live member's history, by way of a snapshot in a temporary file. */
final class SnapshotDownload {
  private SnapshotDownload() {}

  /** Fills the reload, and returns the revision to commit it at. */
  static long replay(Connection etcd, Reload reload) {
    // A snapshot is served without a quorum, so first make sure that the member is current.
    etcd.currentRevision(etcd.timeouts.request());
    if (etcd.backend() == Backend.KINE) {
      throw new PlimsollException(
          INVALID_INPUT,
          etcd.failures.subject() + " is kine, which serves no snapshot; leave out --history");
    }
    try (DatabaseFile file =
        DatabaseFile.temporary("the snapshot from " + etcd.failures.subject())) {
      etcd.snapshot(file.writer(), reload::progress);
      return EtcdDatabase.replay(file, reload);
    } catch (IOException e) {
      throw DatabaseFile.cannotKeep(e);
    }
  }
}

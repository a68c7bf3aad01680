package dev.plimsoll.etcd.internal.live;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.etcd.internal.snapshot.EtcdDatabase;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.Reload;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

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
    try (FileChannel file = unlinkedFile()) {
      etcd.snapshot(Channels.newOutputStream(file), reload::progress);
      return EtcdDatabase.read(file, "the snapshot from " + etcd.failures.subject(), reload)
          .revision();
    } catch (IOException e) {
      throw new PlimsollException(
          INVALID_INPUT,
          "cannot keep a snapshot in "
              + System.getProperty("java.io.tmpdir")
              + " ("
              + e
              + "); point java.io.tmpdir at a folder with room",
          e);
    }
  }

  /**
   * The snapshot holds Secrets. The file is created for its owner alone, and on Unix the JDK
   * unlinks it as it opens it, before a byte is written, so not even SIGKILL leaves it behind.
   */
  private static FileChannel unlinkedFile() throws IOException {
    return FileChannel.open(
        Files.createTempFile("plimsoll", null),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }
}

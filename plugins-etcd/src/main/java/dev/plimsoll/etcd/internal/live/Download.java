package dev.plimsoll.etcd.internal.live;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.etcd.internal.snapshot.EtcdDatabase;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.Reload;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.SnapshotRequest;
import io.etcd.jetcd.api.SnapshotResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Reads a live member's history, by way of a snapshot in a temporary file. */
final class Download {
  private Download() {}

  /** Fills the reload, and returns the revision to commit it at. */
  static long replay(Connection etcd, Reload reload) {
    // A snapshot is served without a quorum, so first make sure that the member is current.
    etcd.currentRevision();
    try (FileChannel file = namelessFile()) {
      fetch(etcd, file, reload);
      return EtcdDatabase.read(file, "the snapshot from " + etcd.endpoint(), reload).revision();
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
  private static FileChannel namelessFile() throws IOException {
    return FileChannel.open(
        Files.createTempFile("plimsoll", null),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  private static void fetch(Connection etcd, FileChannel file, Reload reload) throws IOException {
    Connection.Answers<SnapshotResponse> parts =
        etcd.stream(MaintenanceGrpc.getSnapshotMethod(), SnapshotRequest.getDefaultInstance());
    Duration patience = etcd.access().requestTimeout();
    OutputStream out = Channels.newOutputStream(file);
    try {
      for (Optional<SnapshotResponse> part = parts.next(patience);
          part.isPresent();
          part = parts.next(patience)) {
        part.get().getBlob().writeTo(out);
        reload.progress(file.position(), file.position() + part.get().getRemainingBytes());
      }
    } catch (TimeoutException e) {
      throw Failures.silent(etcd.endpoint(), patience);
    }
  }
}

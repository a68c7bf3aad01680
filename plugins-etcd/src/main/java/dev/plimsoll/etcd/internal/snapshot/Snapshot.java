package dev.plimsoll.etcd.internal.snapshot;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.KeyLayout;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The snapshot that a host's settings name. Its storage source and its lister source share one,
 * because standard input can be read only once and an archive should be unpacked only once.
 *
 * <p>The first reader opens it while the others wait, and all get its file or its failure. The host
 * closes both sources together, so either may close it.
 */
public final class Snapshot implements AutoCloseable {
  private final Path path;
  private final Optional<String> name;
  private final KeyLayout layout;
  private final Optional<Long> revision;

  private volatile @Nullable DatabaseFile file;
  private volatile boolean closed;
  private @Nullable PlimsollException failure;

  /** Opens nothing. */
  public Snapshot(Settings settings) {
    path = settings.get(EtcdSettings.SNAPSHOT);
    name = settings.find(EtcdSettings.SNAPSHOT_NAME);
    layout = settings.get(EtcdSettings.PREFIX);
    revision = settings.find(EtcdSettings.REVISION);
  }

  KeyLayout layout() {
    return layout;
  }

  /** Returns the revision to read at, unless that is the last. */
  Optional<Long> revision() {
    return revision;
  }

  synchronized DatabaseFile file() {
    if (failure != null) {
      throw new PlimsollException(failure.code(), failure.getMessage(), failure.getCause());
    }
    DatabaseFile opened = file;
    if (opened == null) {
      try {
        opened = Backup.open(path, name);
      } catch (PlimsollException e) {
        failure = e;
        throw e;
      }
      file = opened;
      if (closed) {
        opened.close();
      }
    }
    return opened;
  }

  /** Does not wait for a reader that is still opening it, which may be waiting on a pipe. */
  @Override
  public void close() {
    closed = true;
    Optional.ofNullable(file).ifPresent(DatabaseFile::close);
  }
}

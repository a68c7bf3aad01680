package dev.plimsoll.etcd.internal.snapshot;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.FileErrors;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * An open database, which any number of threads may read at once.
 *
 * <p>Interrupting one reader of a {@code FileChannel} closes it for all, and a temporary copy could
 * not be opened again. So this is an asynchronous channel that works on its caller's thread.
 */
public final class DatabaseFile implements AutoCloseable {
  private final String name;
  private final AsynchronousFileChannel channel;

  private DatabaseFile(String name, Path path, OpenOption... options) throws IOException {
    this.name = name;
    channel =
        AsynchronousFileChannel.open(
            path, Set.of(options), MoreExecutors.newDirectExecutorService());
  }

  static DatabaseFile open(String name, Path path) throws IOException {
    return new DatabaseFile(name, path, READ);
  }

  /**
   * Returns an empty file to copy a database into. A database holds Secrets, so the file is for its
   * owner alone. On Unix the JDK unlinks it as it opens it, so not even SIGKILL leaves it behind.
   */
  public static DatabaseFile temporary(String name) {
    try {
      return new DatabaseFile(
          name, Files.createTempFile("plimsoll", null), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw cannotKeep(e);
    }
  }

  /** Returns the failure to write a temporary file. */
  public static PlimsollException cannotKeep(IOException e) {
    return new PlimsollException(
        INVALID_INPUT,
        "cannot keep a snapshot in %s (%s); point java.io.tmpdir at a folder with room"
            .formatted(System.getProperty("java.io.tmpdir"), e),
        e);
  }

  /** Returns what to call it in a message. */
  String name() {
    return name;
  }

  /** Returns the failure to show for one that was met while reading this file. */
  PlimsollException failure(IOException e) {
    return e instanceof InvalidDatabaseException
        ? new PlimsollException(INVALID_INPUT, name + " " + e.getMessage(), e)
        : FileErrors.cannotRead(name, e);
  }

  long size() throws IOException {
    return channel.size();
  }

  /** Returns how many bytes were read, or -1 at the end of the file. */
  int read(ByteBuffer into, long position) throws IOException {
    return resultOf(channel.read(into, position));
  }

  /** Returns a stream that fills a temporary file from its start, and need not be closed. */
  public OutputStream writer() {
    return new OutputStream() {
      private long position;

      @Override
      public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        try {
          for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            position += resultOf(channel.write(rest, position));
          }
        } catch (IOException e) {
          throw cannotKeep(e);
        }
      }
    };
  }

  private static int resultOf(Future<Integer> finished) throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("it was stopped");
    }
    try {
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(finished));
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      throw new IOException(cause);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      System.getLogger(DatabaseFile.class.getName()).log(Level.DEBUG, "cannot close " + name, e);
    }
  }
}

package dev.plimsoll.testkit.tools;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A temporary folder, and ports, for one server. */
public final class Scratch implements AutoCloseable {
  // Users do not share a file of claims, so each starts elsewhere.
  private static int lastPort = 20_000 + new SecureRandom().nextInt(6_000);
  private static @Nullable FileChannel claims;

  private final Path folder;

  private Scratch(Path folder) {
    this.folder = folder;
  }

  public static Scratch create() {
    try {
      return new Scratch(Files.createTempDirectory("plimsoll-test"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns a port that stays free while its server starts or restarts. It is below the ephemeral
   * range, so no client takes it, and this JVM locks its byte of a file, so no other test does.
   */
  public static synchronized int freePort() {
    try {
      if (claims == null) {
        String name = "plimsoll-ports-" + System.getProperty("user.name");
        claims =
            FileChannel.open(Path.of(System.getProperty("java.io.tmpdir"), name), CREATE, WRITE);
      }
      while (++lastPort < 32_000) {
        if (claims.tryLock(lastPort, 1, false) != null && isFree(lastPort)) {
          return lastPort;
        }
      }
      throw new IOException("no port is left");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isFree(int port) throws IOException {
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
      return true;
    } catch (BindException e) {
      return false;
    }
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  public Path write(String name, String text) {
    try {
      return Files.writeString(path(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void delete(Path tree) {
    if (Files.exists(tree)) {
      try (Stream<Path> paths = Files.walk(tree)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void close() {
    delete(folder);
  }
}

package dev.plimsoll.testkit.tools;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A temporary folder, and ports, for one server. */
public final class Scratch implements AutoCloseable {
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(new SecureRandom().nextInt(12_000));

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

  /** Picks from below the ephemeral range, where a client cannot take it during a restart. */
  public static int freePort() {
    for (int tries = 1; ; tries++) {
      int port = 20_000 + NEXT_PORT.getAndIncrement() % 12_000;
      try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (IOException e) {
        if (tries == 1_000) {
          throw new UncheckedIOException(e);
        }
      }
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

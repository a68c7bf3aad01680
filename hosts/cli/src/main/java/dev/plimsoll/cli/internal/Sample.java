package dev.plimsoll.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.Plimsoll;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** The bundled sample cluster, unpacked for as long as it is open. */
final class Sample implements AutoCloseable {
  private final Path snapshot;
  private final Path dump;

  private Sample(Path folder) {
    snapshot = folder.resolve("sample.db");
    dump = folder.resolve("sample.json");
  }

  static Sample unpack() throws IOException {
    Sample sample = new Sample(Files.createTempDirectory("plimsoll-demo"));
    for (Path file : List.of(sample.snapshot, sample.dump)) {
      try (InputStream packed =
          new GZIPInputStream(
              requireNonNull(Sample.class.getResourceAsStream(file.getFileName() + ".gz")))) {
        Files.copy(packed, file);
      }
    }
    return sample;
  }

  Path snapshot() {
    return snapshot;
  }

  Path dump() {
    return dump;
  }

  /** The user's own sources and settings have no part in it. */
  Plimsoll.Builder sources(Plimsoll.Builder plugins) {
    return plugins
        .set("etcd.snapshot", snapshot.toString())
        .set("etcd.snapshot-name", snapshot.getFileName().toString())
        .set("etcd.quota-bytes", "24Mi")
        .set("files.paths", dump + "\n")
        .set("files.name", dump.getFileName().toString());
  }

  @Override
  public void close() {
    try {
      for (Path path : List.of(snapshot, dump, requireNonNull(dump.getParent()))) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

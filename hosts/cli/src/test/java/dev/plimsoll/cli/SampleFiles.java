package dev.plimsoll.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** The demo's snapshot and dump, unpacked. */
record SampleFiles(Path snapshot, Path dump) {
  static SampleFiles unpack(Path folder) throws IOException {
    SampleFiles files = new SampleFiles(folder.resolve("sample.db"), folder.resolve("sample.json"));
    for (Path file : List.of(files.snapshot, files.dump)) {
      try (InputStream packed =
          new GZIPInputStream(
              Main.class.getResourceAsStream("internal/" + file.getFileName() + ".gz"))) {
        Files.copy(packed, file);
      }
    }
    return files;
  }
}

package com.example.podlogs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Writes files as a kubelet would. */
final class Logs {
  private Logs() {}

  static void write(Path file, int bytes) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, new byte[bytes]);
  }

  /** Moves it out of sight in one step, so that nobody sees half of it. */
  static void remove(Path path, Path bin) throws IOException {
    Files.move(path, bin.resolve(UUID.randomUUID().toString()));
  }
}

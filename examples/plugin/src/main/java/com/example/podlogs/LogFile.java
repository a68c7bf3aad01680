package com.example.podlogs;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.spi.PlimsollException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One file in the folder of logs.
 *
 * @param key its path from there, such as {@code /shop_web-0_UID/app/0.log}
 */
record LogFile(String key, int bytes) {
  /** Returns every file in the folder. */
  static List<LogFile> listAll(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new PlimsollException(INVALID_INPUT, folder + " is not a folder");
    }
    try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return tree.filter(Files::isRegularFile).map(file -> of(folder, file)).toList();
    } catch (IOException | UncheckedIOException e) {
      // "Could not look" must never read as "nothing there".
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE, "cannot read " + folder + ": " + e.getMessage(), e);
    }
  }

  private static LogFile of(Path folder, Path file) {
    long bytes = file.toFile().length();
    if (bytes > Integer.MAX_VALUE) {
      throw new PlimsollException(INVALID_INPUT, file + " is over 2 GiB, the most that is counted");
    }
    return new LogFile("/" + folder.relativize(file), (int) bytes);
  }
}

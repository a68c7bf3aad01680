package dev.plimsoll.render;

import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.report.Diagnostic;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** A review tool finds a file by its path in the repository, which is where a pipeline runs. */
final class ReviewPaths {
  private ReviewPaths() {}

  /** Returns where a finding is, if that is in a file, which what was piped in is not. */
  static Optional<Origin> fileOf(Diagnostic found) {
    return found.origin().filter(origin -> !origin.file().startsWith(Origin.STANDARD_INPUT));
  }

  /**
   * Returns a file's path from the working directory, or its whole path if it is not beneath that.
   */
  static String of(Origin origin) {
    Path here = Path.of("").toAbsolutePath();
    try {
      Path file = here.resolve(origin.file()).normalize();
      return (file.startsWith(here) ? here.relativize(file) : file)
          .toString()
          .replace(File.separatorChar, '/');
    } catch (InvalidPathException e) {
      // The name of an archive's entry need not be a valid path.
      return origin.file();
    }
  }
}

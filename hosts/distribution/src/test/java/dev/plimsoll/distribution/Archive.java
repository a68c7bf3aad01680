package dev.plimsoll.distribution;

import java.nio.file.Path;
import java.util.Locale;

/** The archives that this build made. */
enum Archive {
  PORTABLE,
  STANDALONE;

  Path file() {
    return Path.of(System.getProperty("archive." + name().toLowerCase(Locale.ROOT)));
  }
}

package dev.plimsoll.cli.internal;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Sends Plimsoll's own log to stderr. Libraries stay silent, since theirs can hold credentials. */
public final class Logs {
  // Held, because the log manager forgets the settings of a logger that nobody refers to.
  private static final Logger OURS = Logger.getLogger("dev.plimsoll");

  private Logs() {}

  public static void sendTo(Terminal terminal, boolean verbose) {
    LogManager.getLogManager().reset();
    Logger.getLogger("").setLevel(Level.OFF);
    OURS.setLevel(verbose ? Level.FINE : Level.WARNING);
    OURS.addHandler(
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            terminal.warn(
                entry.getMessage()
                    + (entry.getThrown() == null ? "" : ": " + entry.getThrown().getMessage()));
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
  }
}

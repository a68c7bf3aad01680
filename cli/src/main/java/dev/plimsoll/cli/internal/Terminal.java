package dev.plimsoll.cli.internal;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.cli.internal.output.Text;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;

/**
 * The outside world as a command sees it.
 *
 * @param outIsScreen whether results go to a person, and so may be redrawn
 * @param errIsScreen whether progress has anyone to see it
 */
public record Terminal(
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    boolean outIsScreen,
    boolean errIsScreen) {
  /** Writes a message to stderr. It may quote a cluster's text. */
  public void warn(String message) {
    err.println("plimsoll: " + message.lines().map(Text::printable).collect(joining("\n")));
    err.flush();
  }

  /** Overwrites the line of progress, if there is a screen; empty text clears it. */
  public void progress(String text) {
    if (errIsScreen) {
      err.print("\r\033[K" + Text.printable(text));
      err.flush();
    }
  }
}

package dev.plimsoll.cli.internal;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.render.Text;
import dev.plimsoll.spi.PlimsollException;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The outside world as a command sees it.
 *
 * @param screen the size of the screen that results go to, if they go to one
 * @param errIsScreen whether progress has anyone to see it
 * @param outIsPipe whether a failure to write results only means that their reader has had enough
 */
public record Terminal(
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    Optional<Screen> screen,
    boolean errIsScreen,
    BooleanSupplier outIsPipe) {
  /** A terminal's size, in characters. */
  public record Screen(int lines, int columns) {
    /** Reads what {@code stty size} prints. */
    public static Optional<Screen> parse(String size) {
      Matcher numbers = Pattern.compile("([1-9]\\d{0,4}) ([1-9]\\d{0,4})").matcher(size);
      return numbers.matches()
          ? Optional.of(
              new Screen(Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2))))
          : Optional.empty();
    }

    /** Returns what draws the text over the last frame, cut so that nothing wraps or scrolls. */
    public String frame(String text) {
      return text.lines()
          .limit(lines - 1)
          .map(line -> line.length() > columns ? line.substring(0, columns - 1) + "…" : line)
          .collect(joining("\n", "\033[H\033[J", "\n"));
    }
  }

  /** Throws if some output was lost, unless its reader had merely stopped, as {@code head} does. */
  void requireWritten() {
    if (out.checkError() && !outIsPipe.getAsBoolean()) {
      throw cutOff();
    }
  }

  static PlimsollException cutOff() {
    return new PlimsollException(
        PlimsollException.Code.INVALID_INPUT, "could not write all of the output");
  }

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

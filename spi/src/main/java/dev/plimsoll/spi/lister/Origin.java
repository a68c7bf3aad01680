package dev.plimsoll.spi.lister;

/**
 * Where an object was written.
 *
 * @param file as the user named it
 * @param line from 1
 */
public record Origin(String file, int line) {
  /** What stands for the file, where objects were piped in. */
  public static final String STANDARD_INPUT = "standard input";

  @Override
  public String toString() {
    return file + ":" + line;
  }
}

package dev.plimsoll.spi.lister;

/**
 * Where an object was written.
 *
 * @param file as the user named it
 * @param line from 1
 */
public record Origin(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}

package dev.plimsoll.spi.internal;

import dev.plimsoll.spi.PlimsollException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Says why a file that the user named cannot be read. */
public final class FileErrors {
  private FileErrors() {}

  public static PlimsollException cannotRead(String file, IOException e) {
    String why =
        e instanceof NoSuchFileException
            ? "no such file"
            : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new PlimsollException(
        PlimsollException.Code.INVALID_INPUT, "cannot read " + file + ": " + why, e);
  }
}

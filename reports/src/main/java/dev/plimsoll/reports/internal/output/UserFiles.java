package dev.plimsoll.reports.internal.output;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.spi.PlimsollException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small files that users name, and says why when it cannot. */
public final class UserFiles {
  private UserFiles() {}

  public static PlimsollException cannotRead(Path file, IOException e) {
    String why =
        e instanceof NoSuchFileException
            ? "no such file"
            : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new PlimsollException(INVALID_INPUT, "cannot read " + file + ": " + why, e);
  }
}

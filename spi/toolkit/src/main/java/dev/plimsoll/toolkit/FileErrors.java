package dev.plimsoll.toolkit;

import dev.plimsoll.spi.PlimsollException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;

/** Says why a file that the user named cannot be read. */
public final class FileErrors {
  /** How PEM, PEM in base64 and a JSON web token start. People paste them where a path belongs. */
  private static final Pattern CREDENTIAL =
      Pattern.compile("-----BEGIN |LS0tLS1CRUdJT|eyJ[\\w-]++\\.eyJ");

  private FileErrors() {}

  public static PlimsollException cannotRead(String file, IOException e) {
    if (CREDENTIAL.matcher(file).find()) {
      return new PlimsollException(
          PlimsollException.Code.INVALID_INPUT,
          "a key, a certificate or a token stands where the name of its file belongs; in a"
              + " kubeconfig, the field for its text ends in -data, or is token");
    }
    String why =
        e instanceof NoSuchFileException
            ? "no such file"
            : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new PlimsollException(
        PlimsollException.Code.INVALID_INPUT, "cannot read " + file + ": " + why, e);
  }
}

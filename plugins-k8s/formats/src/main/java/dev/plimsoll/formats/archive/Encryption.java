package dev.plimsoll.formats.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Optional;
import java.util.regex.Pattern;

/** The tools that backups are encrypted with, known by how their output starts. */
public enum Encryption {
  AGE("age", "age-encryption\\.org/v|\\s*-----BEGIN AGE ENCRYPTED FILE", "age -d -i KEY"),
  // A binary message starts with its session key's packet: a tag, a length and a version.
  GPG("GnuPG", "\\s*-----BEGIN PGP MESSAGE|(?s:\\x8c.\\x04|\\x84.\\x03|\\x85..\\x03)", "gpg -d"),
  OPENSSL("OpenSSL", "Salted__|U2FsdGVkX1", "openssl enc -d");

  /** How many of a file's first bytes decide. */
  public static final int HEAD_BYTES = 64;

  private final String tool;
  private final Pattern start;
  private final String command;

  Encryption(String tool, String start, String command) {
    this.tool = tool;
    this.start = Pattern.compile(start);
    this.command = command;
  }

  /** Returns what to say after the name of a file that starts so, if it is encrypted. */
  public static Optional<String> adviceOn(byte[] head) {
    String text = new String(head, 0, Math.min(head.length, HEAD_BYTES), ISO_8859_1);
    for (Encryption each : values()) {
      if (each.start.matcher(text).lookingAt()) {
        return Optional.of(
            "is encrypted with %s; decrypt it first with `%s`, whose output can be piped in as -"
                .formatted(each.tool, each.command));
      }
    }
    return Optional.empty();
  }
}

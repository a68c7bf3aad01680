package dev.plimsoll.etcd.internal.snapshot;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.formats.archive.Encryption;
import dev.plimsoll.formats.archive.Unpacker;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the database in whatever the user named. A plain file is read where it lies. One that is
 * packed or piped is first copied, since a database cannot be read from start to end.
 */
final class Backup {
  /** Where the database is in a data folder, in the folders within it, and in those of k3s. */
  private static final List<String> PLACES =
      List.of("member/snap/db", "snap/db", "db", "etcd/member/snap/db", "db/etcd/member/snap/db");

  /** Eight times the largest quota that etcd recommends. */
  private static final long LARGEST_COPY = 64L << 30;

  private @Nullable DatabaseFile copy;

  /** What to say of a member that may be the database, but is encrypted. */
  private @Nullable String encrypted;

  private Backup() {}

  /** Opens a file, a data folder, a pipe, or standard input if the path is {@code -}. */
  static DatabaseFile open(Path path, Optional<String> givenName) {
    boolean standardInput = path.toString().equals("-");
    String name = givenName.orElse(standardInput ? "standard input" : path.toString());
    try {
      if (standardInput) {
        return new Backup().copyFrom(name, System.in);
      }
      if (Files.isDirectory(path)) {
        Path database = databaseIn(path);
        return DatabaseFile.open(givenName.orElse(database.toString()), database);
      }
      if (Files.isRegularFile(path) && !Unpacker.isPacked(path)) {
        return DatabaseFile.open(name, path);
      }
      try (InputStream in = Files.newInputStream(path)) {
        return new Backup().copyFrom(name, in);
      }
    } catch (IOException e) {
      throw FileErrors.cannotRead(name, e);
    }
  }

  private static Path databaseIn(Path folder) throws IOException {
    for (String place : PLACES) {
      Path candidate = folder.resolve(place);
      if (Files.isRegularFile(candidate)) {
        return candidate;
      }
    }
    // A data folder is for its owner alone.
    for (Path within : List.of(folder, folder.resolve("member"), folder.resolve("member/snap"))) {
      if (Files.isDirectory(within) && !Files.isExecutable(within)) {
        throw new AccessDeniedException(within.toString());
      }
    }
    throw refuse(folder + " is a folder without member/snap/db; name a data folder or a snapshot");
  }

  private DatabaseFile copyFrom(String name, InputStream in) throws IOException {
    try {
      new Unpacker(Unpacker.Limits.DEFAULT).unpack(name, in, this::consider);
    } catch (IOException | RuntimeException e) {
      Optional.ofNullable(copy).ifPresent(DatabaseFile::close);
      throw e;
    }
    if (copy == null) {
      throw refuse(requireNonNullElse(encrypted, name + " holds no etcd snapshot or database"));
    }
    return copy;
  }

  /** An archive's other files are passed over, since backups hold certificates and notes too. */
  private void consider(Unpacker.Member member) throws IOException {
    byte[] head = member.content().readNBytes(BoltMeta.HEAD_BYTES);
    if (!BoltMeta.startsDatabase(head)) {
      if (member.path().isEmpty()) {
        throw refuse(member.name() + " " + BoltMeta.notADatabase(head).getMessage());
      }
      Encryption.adviceOn(head).ifPresent(advice -> encrypted = member.name() + " " + advice);
      return;
    }
    if (copy != null) {
      throw refuse(
          "both %s and %s are databases; unpack the one to read"
              .formatted(copy.name(), member.name()));
    }
    copy = DatabaseFile.temporary(member.name());
    OutputStream out = copy.writer();
    out.write(head);
    byte[] buffer = new byte[1 << 18];
    long copied = head.length;
    for (int count; (count = member.content().readNBytes(buffer, 0, buffer.length)) > 0; ) {
      copied += count;
      if (copied > LARGEST_COPY) {
        throw refuse(member.name() + " is over the limit of " + (LARGEST_COPY >> 30) + " GiB");
      }
      out.write(buffer, 0, count);
    }
  }

  private static PlimsollException refuse(String why) {
    return new PlimsollException(INVALID_INPUT, why);
  }
}

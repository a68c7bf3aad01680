package dev.plimsoll.etcd.internal.snapshot;

import java.io.IOException;

/** The file is not a whole and valid etcd database. The message is written to follow its name. */
final class InvalidDatabaseException extends IOException {
  private static final long serialVersionUID = 1L;

  InvalidDatabaseException(String predicate) {
    super(predicate);
  }

  static InvalidDatabaseException corrupt(String what) {
    return new InvalidDatabaseException("is corrupt: " + what);
  }
}

package dev.plimsoll.etcd.internal.snapshot;

import java.io.IOException;

/** The file is not a whole, sound etcd database. The message follows the file's name. */
final class BadFile extends IOException {
  private static final long serialVersionUID = 1L;

  BadFile(String predicate) {
    super(predicate);
  }

  static BadFile corrupt(String what) {
    return new BadFile("is corrupt: " + what);
  }
}

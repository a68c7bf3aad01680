package dev.plimsoll.etcd.internal.snapshot;

import dev.plimsoll.spi.storage.Reload;

/** Takes the changes in a database, oldest first. */
interface RevisionVisitor {
  /** Takes a write, and returns whether the key already had a value. */
  boolean put(StoredRevision write);

  /** Takes a deletion, and returns whether the key had a value. */
  boolean delete(byte[] key, long revision);

  /** Hears how much of the file has been read. */
  default void progress(long done, long total) {}

  /** Returns one that passes the sizes on to a ledger. */
  static RevisionVisitor into(Reload reload) {
    return new RevisionVisitor() {
      @Override
      public boolean put(StoredRevision write) {
        return reload.put(write.key, write.valueBytes, write.modRevision);
      }

      @Override
      public boolean delete(byte[] key, long revision) {
        return reload.delete(key, revision);
      }

      @Override
      public void progress(long done, long total) {
        reload.progress(done, total);
      }
    };
  }
}

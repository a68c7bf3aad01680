package dev.plimsoll.etcd.internal.snapshot;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Passes the entries of the {@code key} bucket to a history, oldest first, up to a revision.
 *
 * <p>If the file has no checksum, it also checks that etcd could have written this sequence: after
 * the last compaction no revision is missing, and only a key that exists is updated or deleted.
 * That catches pages that are valid in themselves but were copied at different moments.
 */
final class Replay {
  /** A revision is 8 bytes, an underscore and 8 more; a {@code t} after that marks a delete. */
  static final int REVISION_BYTES = 17;

  private final FileWindow file;
  private final RevisionVisitor history;
  private final long upTo;
  private final boolean checkSequence;
  private final long compactedTo;
  private final long compactingTo;
  private long last;

  Replay(
      FileWindow file,
      RevisionVisitor history,
      long upTo,
      boolean checkSequence,
      long compactedTo,
      long compactingTo) {
    this.file = file;
    this.history = history;
    this.upTo = upTo;
    this.checkSequence = checkSequence;
    this.compactedTo = compactedTo;
    this.compactingTo = Math.max(compactedTo, compactingTo);
  }

  /** Returns the store's revision, which is 1 before the first write. */
  long revision() {
    return Math.max(1, Math.max(last, compactingTo));
  }

  /** Returns the oldest revision whose state is whole. */
  long oldestRevision() {
    return Math.max(1, compactingTo);
  }

  /** Returns the revision that a bbolt key encodes, or 0 if it is not a revision. */
  static long revisionOf(byte[] key) {
    boolean shaped =
        key.length == REVISION_BYTES
            || (key.length == REVISION_BYTES + 1 && key[REVISION_BYTES] == 't');
    return shaped && key[0] == 0 && key[Long.BYTES] == '_' ? ByteBuffer.wrap(key).getLong() : 0;
  }

  void entry(byte[] revisionKey, long at, long length) throws IOException {
    boolean deleted = revisionKey.length > REVISION_BYTES;
    long revision = revisionOf(revisionKey);
    if (revision == 0) {
      throw StoredRevision.malformed(at);
    }
    // Restoring with --bump-revision leaves an entry that is a revision and nothing else.
    if (length == 0 || revision > upTo) {
      last = revision;
      return;
    }
    StoredRevision entry = StoredRevision.read(file, at, length);
    if (!deleted
        && (entry.modRevision != revision
            || entry.createRevision < 1
            || entry.createRevision > revision)) {
      throw StoredRevision.malformed(at);
    }
    boolean existed = deleted ? history.delete(entry.key, revision) : history.put(entry);
    boolean plausible =
        revision > compactingTo
            ? revision <= revision() + 1 && existed == (deleted || entry.createRevision != revision)
            : revision > compactedTo || !existed;
    if (checkSequence && !plausible) {
      throw InvalidDatabaseException.corrupt(
          "revision " + revision + " does not follow from those before it");
    }
    last = revision;
  }
}

package dev.plimsoll.etcd.internal.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Walks the B+trees of a bbolt file. Every page may be visited once only, so a walk ends however
 * the file is damaged, and what is left unvisited is the free space.
 *
 * <p>A page is a header, a table of 16-byte elements, and then their keys and values end to end.
 * There is no gap between them, so checking that catches a wrong count, offset or length.
 */
final class BoltFile {
  static final int HEADER_BYTES = 16;

  private static final int ELEMENT_BYTES = 16;
  private static final int BUCKET_HEADER_BYTES = 16;
  private static final int BRANCH = 1;
  private static final int LEAF = 2;
  private static final int FREELIST = 0x10;

  private static final int LONGEST_KEY = 32_768;
  private static final int DEEPEST = 64;

  /** Takes a bucket's entries. A value is left in the file. */
  interface Visitor {
    void entry(byte[] key, long valueAt, long valueBytes) throws IOException;
  }

  private final FileWindow file;
  private final BoltMeta meta;
  private final BitSet visited = new BitSet();
  private long pagesInUse = 2;

  BoltFile(FileWindow file, BoltMeta meta) {
    this.file = file;
    this.meta = meta;
  }

  /** Where a bucket's header is in the file. */
  record Bucket(long at, long bytes) {}

  /** Returns the top-level buckets by name. Call it once, and then {@link #walk} for each. */
  Map<String, Bucket> buckets() throws IOException {
    // etcd seldom saves its list of free pages, and some real files name one that is not there.
    long freelist = meta.freelist();
    if (freelist >= 2
        && freelist < meta.pages()
        && file.u16(freelist * meta.pageSize() + 8) == FREELIST) {
      claim(freelist);
    }
    Map<String, Bucket> buckets = new TreeMap<>();
    new Tree(
            (key, at, bytes) -> buckets.put(new String(key, ISO_8859_1), new Bucket(at, bytes)),
            true)
        .page(meta.root(), 0);
    return buckets;
  }

  /** Visits a bucket's entries in the order of their keys. */
  void walk(Bucket bucket, Visitor visitor) throws IOException {
    Tree tree = new Tree(visitor, false);
    long root = bucket.bytes < BUCKET_HEADER_BYTES ? -1 : file.i64(bucket.at);
    if (root != 0) {
      tree.page(root, 0);
    } else if (tree.node(bucket.at + BUCKET_HEADER_BYTES, bucket.at + bucket.bytes, 0)
        != bucket.at + bucket.bytes) {
      throw InvalidDatabaseException.corrupt("a bucket has the wrong length");
    }
  }

  /** Visits the last key of each leaf that no walk has reached, since it is free or unlinked. */
  void forEachUnreachableLeaf(Consumer<byte[]> visitor) throws IOException {
    for (int page = visited.nextClearBit(2);
        page < meta.pages();
        page = visited.nextClearBit(page + 1)) {
      long at = (long) page * meta.pageSize();
      long element = at + HEADER_BYTES + (file.u16(at + 10) - 1L) * ELEMENT_BYTES;
      if (file.i64(at) == page
          && file.u16(at + 8) == LEAF
          && element > at
          && element + ELEMENT_BYTES <= meta.sizeBytes()) {
        long keyAt = element + file.u32(element + 4);
        long keyBytes = file.u32(element + 8);
        if (keyBytes <= LONGEST_KEY && keyAt + keyBytes <= meta.sizeBytes()) {
          visitor.accept(file.bytes(keyAt, (int) keyBytes));
        }
      }
    }
  }

  long bytesInUse() {
    return pagesInUse * meta.pageSize();
  }

  /** Marks a page and its overflow as in use, and returns where they end. */
  private long claim(long page) throws IOException {
    if (page < 2 || page >= meta.pages()) {
      throw InvalidDatabaseException.corrupt("it refers to page " + page + " of " + meta.pages());
    }
    long at = page * meta.pageSize();
    long end = page + 1 + file.u32(at + 12);
    if (file.i64(at) != page || end > meta.pages()) {
      throw InvalidDatabaseException.corrupt("page " + page + " has a bad header");
    }
    if (!visited.get((int) page, (int) end).isEmpty()) {
      throw InvalidDatabaseException.corrupt("page " + page + " is used twice");
    }
    visited.set((int) page, (int) end);
    pagesInUse += end - page;
    return end * meta.pageSize();
  }

  private final class Tree {
    private final Visitor visitor;
    private final boolean ofBuckets;
    private byte[] lastKey = {};

    Tree(Visitor visitor, boolean ofBuckets) {
      this.visitor = visitor;
      this.ofBuckets = ofBuckets;
    }

    void page(long page, int depth) throws IOException {
      long end = claim(page);
      long at = page * meta.pageSize();
      file.readAhead(at, end - at);
      if (end - node(at, end, depth) > meta.pageSize()) {
        throw InvalidDatabaseException.corrupt("page " + page + " is longer than what it holds");
      }
    }

    /** Visits the node between two positions, and returns where its contents end. */
    long node(long at, long end, int depth) throws IOException {
      int flags = file.u16(at + 8);
      int count = file.u16(at + 10);
      long table = at + HEADER_BYTES;
      long next = table + (long) count * ELEMENT_BYTES;
      boolean lostItsCount = count == 0 && next + Long.BYTES <= end && file.i64(next) != 0;
      if ((flags != BRANCH && flags != LEAF) || next > end || depth > DEEPEST || lostItsCount) {
        throw badNode(at);
      }
      // The table is copied, because visiting a child moves the window.
      ByteBuffer elements =
          ByteBuffer.wrap(file.bytes(table, count * ELEMENT_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
      for (long element = table; elements.hasRemaining(); element += ELEMENT_BYTES) {
        int kind = flags == LEAF ? elements.getInt() : 0;
        long keyAt = element + Integer.toUnsignedLong(elements.getInt());
        long keyBytes = Integer.toUnsignedLong(elements.getInt());
        long valueBytes = flags == LEAF ? Integer.toUnsignedLong(elements.getInt()) : 0;
        if (keyAt != next || keyBytes > LONGEST_KEY || keyAt + keyBytes + valueBytes > end) {
          throw badNode(at);
        }
        next = keyAt + keyBytes + valueBytes;
        if (flags == BRANCH) {
          page(elements.getLong(), depth + 1);
          continue;
        }
        byte[] key = file.bytes(keyAt, (int) keyBytes);
        // etcd keeps buckets at the top and nowhere else.
        if (kind != (ofBuckets ? 1 : 0) || Arrays.compareUnsigned(key, lastKey) <= 0) {
          throw badNode(at);
        }
        lastKey = key;
        visitor.entry(key, keyAt + keyBytes, valueBytes);
      }
      return next;
    }

    private InvalidDatabaseException badNode(long at) {
      return InvalidDatabaseException.corrupt(
          "page " + at / meta.pageSize() + " is not as etcd writes it");
    }
  }
}

package dev.plimsoll.formats.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/**
 * The libraries that decode each format. They are named only here, so that reading a plain file
 * loads none of them. Where a library would take a damaged archive for a whole one, this checks.
 */
final class Codecs {
  /** The highest preset of xz needs 65 MiB. */
  private static final int XZ_MEMORY_KIB = 80 << 10;

  /** A decoded stream. An archive's content is that of the entry to which it was last moved. */
  interface Decoder extends Closeable {
    InputStream content();

    /** Moves to the next entry, once this one is read, and returns its name. */
    default Optional<String> nextEntry() throws IOException {
      return Optional.empty();
    }

    /** Says whether the entry is a file, rather than a folder, a link or a device. */
    default boolean isFile() {
      return true;
    }

    @Override
    default void close() throws IOException {
      content().close();
    }
  }

  private Codecs() {}

  static Decoder open(ArchiveFormat format, InputStream in) throws IOException {
    Source source = new Source(in);
    return switch (format) {
      case TAR -> new Tar(source);
      case ZIP -> new Zip(source);
      case GZIP -> single(new GZIPInputStream(source, 1 << 16));
      case ZSTD -> single(new ZstdInputStream(source));
      case XZ -> single(new XZInputStream(source, XZ_MEMORY_KIB));
    };
  }

  private static Decoder single(InputStream content) {
    return () -> content;
  }

  /** A decoder's input, which it cannot close. */
  private static final class Source extends ForwardingStream {
    private final InputStream in;
    private boolean ended;

    Source(InputStream in) {
      this.in = in;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = in.read(into, offset, length);
      ended |= count < 0;
      return count;
    }

    /** The JDK looks for a further gzip member only if this is positive, and a pipe may say 0. */
    @Override
    public int available() {
      return ended ? 0 : 1;
    }
  }

  private static final class Tar extends TarArchiveInputStream implements Decoder {
    private boolean sawEndMark;

    Tar(InputStream in) {
      super(in, UTF_8.name());
    }

    @Override
    public InputStream content() {
      return this;
    }

    @Override
    protected boolean isEOFRecord(byte @Nullable [] record) {
      boolean end = super.isEOFRecord(record);
      sawEndMark |= end && record != null;
      return end;
    }

    @Override
    public Optional<String> nextEntry() throws IOException {
      TarArchiveEntry entry = getNextEntry();
      if (entry == null && !sawEndMark) {
        throw new EOFException();
      }
      return Optional.ofNullable(entry).map(TarArchiveEntry::getName);
    }

    @Override
    public boolean isFile() {
      TarArchiveEntry entry = getCurrentEntry();
      return !(entry.isDirectory()
          || entry.isSymbolicLink()
          || entry.isLink()
          || entry.isFIFO()
          || entry.isBlockDevice()
          || entry.isCharacterDevice());
    }
  }

  /** Notes whether a zip's end record has gone by since the start of its last entry. */
  private static final class ZipSource extends ForwardingStream {
    private static final int ENTRY = 0x504b0304;
    private static final int END_RECORD = 0x504b0506;

    private final InputStream in;
    private int lastFour;
    boolean hasEndRecord;

    ZipSource(InputStream in) {
      this.in = in;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = in.read(into, offset, length);
      for (int i = 0; i < count; i++) {
        lastFour = (lastFour << 8) | (into[offset + i] & 0xff);
        if (lastFour == ENTRY || lastFour == END_RECORD) {
          hasEndRecord = lastFour == END_RECORD;
        }
      }
      return count;
    }
  }

  private static final class Zip implements Decoder {
    private final ZipSource source;
    private final ZipArchiveInputStream zip;
    private final CheckedInputStream content;
    private @Nullable ZipArchiveEntry entry;

    Zip(InputStream in) {
      source = new ZipSource(in);
      zip =
          new ZipArchiveInputStream(
              source,
              UTF_8.name(),
              /* useUnicodeExtraFields= */ true,
              /* allowStoredEntriesWithDataDescriptor= */ true);
      content = new CheckedInputStream(zip, new CRC32());
    }

    @Override
    public InputStream content() {
      return content;
    }

    @Override
    public Optional<String> nextEntry() throws IOException {
      ZipArchiveEntry previous = entry;
      entry = zip.getNextEntry();
      // An entry's checksum may follow its content, so it is known only now.
      if (previous != null && previous.getCrc() != content.getChecksum().getValue()) {
        throw new ZipException("an entry does not match its checksum");
      }
      content.getChecksum().reset();
      if (entry == null && !source.hasEndRecord) {
        throw new EOFException();
      }
      return Optional.ofNullable(entry).map(ZipArchiveEntry::getName);
    }

    @Override
    public boolean isFile() {
      return entry != null && !entry.isDirectory();
    }
  }
}

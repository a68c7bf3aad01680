package dev.plimsoll.formats.archive;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.formats.archive.Codecs.Decoder;
import dev.plimsoll.spi.PlimsollException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Streams the plain files out of zip, tar, gzip, zstd and xz, in any nesting. A format is known by
 * its content. Nothing is written to disk, so an entry's name is only ever a label.
 *
 * <p>An archive that is damaged or past a limit is a {@link PlimsollException}, also when it is
 * thrown from a member's content. The limits hold for all that one instance reads, on one thread.
 */
public final class Unpacker {
  /**
   * How much is unpacked before the input is refused.
   *
   * @param expandedBytes the size of what comes out of each layer, summed, whether or not it is
   *     read
   * @param ratio how many times larger than the input that may be, once it is over 1 GiB
   * @param entries the entries of all archives, with folders and links
   * @param depth the layers around a file, of which a {@code .tar.gz} has two
   */
  public record Limits(long expandedBytes, int ratio, int entries, int depth) {
    public static final Limits DEFAULT = new Limits(64L << 30, 10_000, 1_000_000, 6);
  }

  /**
   * A plain file.
   *
   * @param name what to call it in a message, such as {@code backup.zip!/etcd/snapshot.db}
   * @param path its path in the innermost archive, or empty if it is in none
   * @param content its bytes, which need not be read or closed, and last only for the visit
   */
  public record Member(String name, Optional<String> path, InputStream content) {}

  /** Takes each plain file, in the order of the input. */
  public interface Visitor {
    void visit(Member member) throws IOException;
  }

  private static final long RATIO_FLOOR_BYTES = 1 << 30;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}]");

  private final Limits limits;
  private long consumed;
  private long expanded;
  private int entries;

  public Unpacker(Limits limits) {
    this.limits = limits;
  }

  /** Says whether a file is compressed or an archive. It reads the start, so give it no pipe. */
  public static boolean isPacked(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return ArchiveFormat.of(in.readNBytes(ArchiveFormat.HEAD_BYTES)).isPresent();
    }
  }

  /** Visits the files in a stream, or the stream itself if it is plain. It is not closed. */
  public void unpack(String name, InputStream in, Visitor visitor) throws IOException {
    unpack(new Member(name, Optional.empty(), in), 0, visitor);
  }

  private void unpack(Member member, int depth, Visitor visitor) throws IOException {
    String name = member.name();
    byte[] head = member.content().readNBytes(ArchiveFormat.HEAD_BYTES);
    ArchiveFormat format = ArchiveFormat.of(head).orElse(null);
    InputStream in = new Rejoined(name, head, member.content(), depth > 0);
    if (format == null) {
      visitor.visit(new Member(name, member.path(), in));
    } else if (depth == limits.depth()) {
      throw refusal(name, "archives are nested over " + limits.depth() + " deep");
    } else {
      decode(format, new Member(name, member.path(), in), depth + 1, visitor);
    }
    if (depth > 0) {
      // A checksum is verified only at the end, and skipped bytes count against the limit too.
      in.transferTo(OutputStream.nullOutputStream());
    }
  }

  private void decode(ArchiveFormat format, Member packed, int depth, Visitor visitor)
      throws IOException {
    String name = packed.name();
    InputStream buffered = new BufferedInputStream(packed.content(), 1 << 16);
    try (Decoder decoder = decoding(name, format, () -> Codecs.open(format, buffered))) {
      InputStream content =
          new ForwardingStream() {
            @Override
            public int read(byte[] into, int offset, int length) {
              return decoding(name, format, () -> decoder.content().read(into, offset, length));
            }
          };
      if (format != ArchiveFormat.TAR && format != ArchiveFormat.ZIP) {
        unpack(new Member(name, packed.path(), content), depth, visitor);
        return;
      }
      for (Optional<String> path = decoding(name, format, decoder::nextEntry);
          path.isPresent();
          path = decoding(name, format, decoder::nextEntry)) {
        if (++entries > limits.entries()) {
          throw refusal(name, "the archives have over " + limits.entries() + " entries");
        }
        String label = label(path.get());
        Member entry = new Member(name + "!/" + label, Optional.of(label), content);
        unpack(entry, depth, decoder.isFile() ? visitor : notAFile -> {});
      }
    }
  }

  /** An entry's name is somebody else's text, and ends up on a terminal. */
  private static String label(String path) {
    String start = path.substring(0, Math.min(path.length(), 1024));
    return UNPRINTABLE.matcher(start).replaceAll("?").substring(start.startsWith("./") ? 2 : 0);
  }

  private interface Step<T> {
    T run() throws IOException;
  }

  /** The libraries report damage with all sorts of exceptions, unchecked ones among them. */
  private static <T> T decoding(String name, ArchiveFormat format, Step<T> step) {
    try {
      return step.run();
    } catch (PlimsollException e) {
      throw e;
    } catch (EOFException e) {
      throw refusal(name, "the " + format + " data ends too soon; was the file cut short?");
    } catch (IOException | RuntimeException e) {
      throw refusal(name, "the " + format + " data " + faultIn(String.valueOf(e.getMessage())));
    }
  }

  /** A library's own words are dropped, since they quote what it took for a header. */
  private static String faultIn(String message) {
    if (message.matches("(?is).*(checksum|crc|check\\b|trailer).*")) {
      return "is damaged: a checksum does not match";
    }
    if (message.matches("(?is).*(window size|memory).*")) {
      return "needs too much memory to unpack; unpack it first";
    }
    return message.matches("(?is).*encryption.*")
        ? "is encrypted; decrypt it first"
        : "is damaged or not supported";
  }

  private static PlimsollException refusal(String name, String why) {
    return new PlimsollException(INVALID_INPUT, "cannot read " + name + ": " + why);
  }

  /** A stream that is counted, with the bytes that were read to recognise it put back. */
  private final class Rejoined extends ForwardingStream {
    private final String name;
    private final ByteArrayInputStream head;
    private final InputStream rest;
    private final boolean isDecoded;

    Rejoined(String name, byte[] head, InputStream rest, boolean isDecoded) {
      this.name = name;
      this.head = new ByteArrayInputStream(head);
      this.rest = rest;
      this.isDecoded = isDecoded;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = (head.available() > 0 ? head : rest).read(into, offset, length);
      if (isDecoded) {
        expanded += Math.max(0, count);
      } else {
        consumed += Math.max(0, count);
      }
      if (expanded > limits.expandedBytes()) {
        throw refusal(name, "it expands to over " + (limits.expandedBytes() >> 20) + " MiB");
      }
      if (expanded > RATIO_FLOOR_BYTES && expanded / limits.ratio() > consumed) {
        throw refusal(name, "it expands to over " + limits.ratio() + " times its size");
      }
      return count;
    }
  }
}

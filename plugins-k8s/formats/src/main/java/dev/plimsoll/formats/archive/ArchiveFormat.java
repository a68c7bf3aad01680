package dev.plimsoll.formats.archive;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The containers that are recognised, by the bytes with which they start. */
enum ArchiveFormat {
  // First, since a tar archive starts with a file's name, which could be any of the other marks.
  TAR(257, "7573746172(00|202000)"),
  ZIP(0, "504b(0304|0506)"),
  GZIP(0, "1f8b08"),
  ZSTD(0, "28b52ffd"),
  XZ(0, "fd377a585a00");

  /** How many of a file's first bytes decide its format. */
  static final int HEAD_BYTES = 265;

  private final int offset;
  private final Pattern magic;

  ArchiveFormat(int offset, String magicInHex) {
    this.offset = offset;
    this.magic = Pattern.compile(magicInHex);
  }

  static Optional<ArchiveFormat> of(byte[] head) {
    for (ArchiveFormat format : values()) {
      int end = Math.min(head.length, format.offset + 8);
      if (format.offset < end
          && format.magic.matcher(HexFormat.of().formatHex(head, format.offset, end)).lookingAt()) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

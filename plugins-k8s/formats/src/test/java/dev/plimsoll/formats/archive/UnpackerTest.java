package dev.plimsoll.formats.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.formats.archive.Unpacker.Limits;
import dev.plimsoll.spi.PlimsollException;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class UnpackerTest {
  private static final byte[] TEXT = "some text".getBytes(UTF_8);

  @Test
  void aPlainFileIsItself() throws IOException {
    assertThat(unpack(TEXT)).containsExactly("in=some text");
    assertThat(unpack(new byte[0])).containsExactly("in=");
  }

  @ParameterizedTest
  @CsvSource({
    "gzip, in",
    "zstd, in",
    "xz, in",
    "zip, in!/a/b",
    "tar, in!/a/b",
    "tar gzip, in!/a/b",
    "zstd tar xz zip, in!/a/b!/a/b"
  })
  void layersAreKnownByTheirContent(String layers, String name) throws IOException {
    assertThat(unpack(pack(TEXT, layers))).containsExactly(name + "=some text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd", "xz"})
  void concatenatedStreamsAreOneFile(String format) throws IOException {
    ByteArrayOutputStream twice = new ByteArrayOutputStream();
    twice.write(pack(TEXT, format));
    twice.write(pack(TEXT, format));
    assertThat(unpack(twice.toByteArray())).containsExactly("in=some textsome text");
  }

  @ParameterizedTest
  @CsvSource({"gzip, 20", "zstd, 15", "xz, 40", "zip, 40", "zip, 70", "tar, 515", "tar, 1100"})
  void aFileThatWasCutShortIsRefused(String format, int length) throws IOException {
    byte[] cut = Arrays.copyOf(pack(TEXT, format), length);
    assertThatThrownBy(() -> unpack(cut))
        .isInstanceOf(PlimsollException.class)
        .hasMessageStartingWith("cannot read in: the " + format + " data");
  }

  @Test
  void aZipIsWholeHoweverManyEntriesItHas() throws IOException {
    for (int count = 0; count < 20; count++) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
        for (int i = 0; i < count; i++) {
          zip.putNextEntry(new ZipEntry("file" + i));
          zip.write(TEXT);
        }
      }
      assertThat(unpack(bytes.toByteArray())).hasSize(count);
    }
  }

  @Test
  void aZipEntryIsCheckedThoughNobodyReadsIt() throws IOException {
    byte[] zip = pack(TEXT, "zip");
    zip[36] ^= 1;
    assertThatThrownBy(() -> skim(Limits.DEFAULT, zip)).hasMessageContaining("checksum");
  }

  @Test
  void textThatIsTakenForAHeaderIsNotQuoted() throws IOException {
    byte[] tar = Arrays.copyOf(pack(TEXT, "tar"), 2048);
    System.arraycopy("hunter2 ".repeat(64).getBytes(UTF_8), 0, tar, 1024, 512);
    assertThatThrownBy(() -> unpack(tar))
        .hasMessage("cannot read in: the tar data is damaged or not supported")
        .hasNoCause();
  }

  @Test
  void eachLimitHolds() throws IOException {
    Limits limits = new Limits(1 << 20, 1_000, 1, 3);
    skim(limits, pack(new byte[1 << 20], "zip"));
    assertThatThrownBy(() -> skim(limits, pack(new byte[(1 << 20) + 1], "zip")))
        .hasMessageEndingWith("expands to over 1 MiB");
    assertThatThrownBy(() -> skim(limits, pack(TEXT, "zip tar")))
        .hasMessageEndingWith("over 1 entries");
    assertThatThrownBy(() -> skim(limits, pack(TEXT, "gzip gzip gzip gzip")))
        .hasMessageEndingWith("nested over 3 deep");
  }

  @Test
  void aSmallFileThatExpandsWithoutEndIsRefusedEarly() throws IOException {
    byte[] zeros = pack(new byte[1 << 24], "gzip");
    ByteArrayOutputStream many = new ByteArrayOutputStream();
    for (int i = 0; i < 80; i++) {
      many.write(zeros);
    }
    assertThatThrownBy(() -> skim(Limits.DEFAULT, pack(many.toByteArray(), "gzip")))
        .hasMessageEndingWith("over 10000 times its size");
  }

  private static void skim(Limits limits, byte[] bytes) throws IOException {
    new Unpacker(limits).unpack("in", new ByteArrayInputStream(bytes), member -> {});
  }

  private static List<String> unpack(byte[] bytes) throws IOException {
    List<String> files = new ArrayList<>();
    new Unpacker(Limits.DEFAULT)
        .unpack(
            "in",
            new ByteArrayInputStream(bytes),
            file ->
                files.add(file.name() + "=" + new String(file.content().readAllBytes(), UTF_8)));
    return files;
  }

  /** Wraps the bytes in each of the formats, innermost first. */
  private static byte[] pack(byte[] content, String formats) throws IOException {
    byte[] bytes = content;
    for (String format : formats.split(" ", -1)) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = open(format, packed, bytes.length)) {
        out.write(bytes);
        if (out instanceof TarArchiveOutputStream tar) {
          tar.closeArchiveEntry();
        }
      }
      bytes = packed.toByteArray();
    }
    return bytes;
  }

  private static OutputStream open(String format, OutputStream out, int size) throws IOException {
    return switch (format) {
      case "gzip" -> new GZIPOutputStream(out);
      case "zstd" -> new ZstdOutputStream(out);
      case "xz" -> new XZOutputStream(out, new LZMA2Options(0));
      case "zip" -> {
        ZipOutputStream zip = new ZipOutputStream(out);
        zip.putNextEntry(new ZipEntry("a/b"));
        yield zip;
      }
      default -> {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(out);
        TarArchiveEntry entry = new TarArchiveEntry("./a/b");
        entry.setSize(size);
        tar.putArchiveEntry(entry);
        yield tar;
      }
    };
  }
}

package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.field;
import static dev.plimsoll.etcd.Hosts.reading;
import static dev.plimsoll.etcd.Hosts.report;
import static dev.plimsoll.etcd.Hosts.sizes;
import static dev.plimsoll.etcd.Hosts.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a real snapshot that has branch and overflow pages, free pages, history and tombstones. */
@RealServers({"etcd", "etcdctl"})
class SnapshotTest {
  private static final int PAGE = 4096;

  @TempDir static Path folder;
  private static Etcd etcd;
  private static Path snapshot;
  private static byte[] database;
  private static Usage totals;

  @BeforeAll
  static void fill(Etcd server) throws IOException {
    etcd = server;
    write(etcd, "a", 60, 300);
    write(etcd, "a", 30, 900);
    etcd.compact();
    // Without a checksum, a stale page of compacted revisions cannot be told from the right one.
    etcd.etcdctl("defrag");
    write(etcd, "b", 60, 0);
    etcd.put("/registry/secrets/ns/large", 9_000);
    etcd.put("/registry/secrets/ns/large", 5_000);
    etcd.put(new byte[] {(byte) 0xff, 0, 1}, new byte[3]);
    etcd.delete("/registry/pods/ns-0/a-0");
    snapshot = folder.resolve("snapshot.db");
    etcd.etcdctl("snapshot", "save", snapshot.toString());
    database = Arrays.copyOf(Files.readAllBytes(snapshot), (int) Files.size(snapshot) - 32);
    totals = report(reading(snapshot)).totals();
  }

  @Test
  void aSnapshotAndTheMembersOwnFileBothAgreeWithEtcd() {
    for (Path file : List.of(snapshot, etcd.database(0))) {
      assertThat(sizes(reading(file))).isEqualTo(etcd.sizes());
      StorageSummary report = report(reading(file));
      assertThat(report.revision()).isEqualTo(etcd.revision());
      assertThat(report.status().message()).isEmpty();
      assertThat(report.totals().historyBytes()).hasValue(9_000 + 900);
      assertThat(report.facts().members().get(0).sizeBytes())
          .hasValue(
              field(
                  etcd.etcdctl("snapshot", "status", snapshot.toString(), "-w", "json"),
                  "totalSize"));
    }
  }

  @Test
  void freeSpaceIsWhatEtcdFindsWhenItOpensTheFile() {
    try (Etcd other = Etcd.builder().start()) {
      write(other, "a", 20, 200_000);
      write(other, "a", 15, 10);
      other.compact();
      other.stop(0);
      StorageSummary report = report(reading(other.database(0)));
      other.start();
      assertThat(report.facts().members().get(0).inUseBytes().orElseThrow())
          .isCloseTo(
              field(other.etcdctl("endpoint", "status", "-w", "json"), "dbSizeInUse"),
              within(16L * PAGE));
      assertThat(report.advice()).extracting(Advice::code).containsExactly("Defragment");
    }
  }

  /** Moves the root page to 5 GiB in a sparse file, which stands in for one that is really full. */
  @Test
  void pagesPastFourGibibytesAreRead() throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(database.clone()).order(ByteOrder.LITTLE_ENDIAN);
    long farPage = (5L << 30) / PAGE;
    ByteBuffer root =
        bytes
            .slice((int) bytes.getLong(32) * PAGE, PAGE)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(0, farPage);
    for (int meta : List.of(16, PAGE + 16)) {
      bytes.putLong(meta + 16, farPage).putLong(meta + 40, farPage + 1);
      long hash = 0xcbf29ce484222325L;
      for (int i = 0; i < 56; i++) {
        hash = (hash ^ (bytes.get(meta + i) & 0xff)) * 0x100000001b3L;
      }
      bytes.putLong(meta + 56, hash);
    }
    Path file = Files.write(folder.resolve("far.db"), bytes.array());
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(root, farPage * PAGE);
    }
    assertThat(report(reading(file)).totals()).isEqualTo(totals);
  }

  @Test
  void anyDamageToASnapshotIsRefused() throws IOException {
    Random random = new Random(1);
    byte[] whole = Files.readAllBytes(snapshot);
    for (int i = 0; i < 100; i++) {
      byte[] damaged =
          i % 2 == 0
              ? flip(whole, random.nextInt(whole.length), random)
              : Arrays.copyOf(whole, random.nextInt(whole.length));
      assertThat(tryToRead(damaged)).as("damage %d", i).isEmpty();
    }
  }

  @Test
  void damageToAFileWithNoChecksumIsRefusedOrChangesNoTotal() throws IOException {
    Random random = new Random(2);
    // Values are zeros, so nearly every other byte is structure.
    int[] structure =
        IntStream.range(0, database.length)
            .filter(i -> database[i] != 0 || i % PAGE < 64)
            .toArray();
    int refused = 0;
    for (int i = 0; i < 1500; i++) {
      byte[] damaged = database.clone();
      int page = random.nextInt(database.length / PAGE) * PAGE;
      switch (i % 10) {
        case 0 -> Arrays.fill(damaged, page, page + PAGE, (byte) random.nextInt(256));
        case 1 ->
            System.arraycopy(
                database, random.nextInt(database.length / PAGE) * PAGE, damaged, page, PAGE);
        default -> damaged = flip(database, structure[random.nextInt(structure.length)], random);
      }
      Optional<Usage> read = tryToRead(damaged);
      assertThat(read).as("damage %d", i).isIn(Optional.empty(), Optional.of(totals));
      refused += read.isEmpty() ? 1 : 0;
    }
    assertThat(refused).isBetween(300, 1400);
  }

  /** In a torn copy, a page can be sound in itself and yet from another moment. */
  @Test
  void aBranchThatHasBecomeALeafHidesNothingSilently() throws IOException {
    Map<Byte, List<Integer>> byFlags =
        IntStream.range(2, database.length / PAGE)
            .mapToObj(page -> page * PAGE)
            .collect(groupingBy(at -> database[at + 8]));
    List<Optional<Usage>> read = new ArrayList<>();
    for (int branch : byFlags.get((byte) 1)) {
      for (int leaf : byFlags.get((byte) 2)) {
        byte[] torn = database.clone();
        System.arraycopy(database, leaf + 8, torn, branch + 8, PAGE - 8);
        read.add(tryToRead(torn));
      }
    }
    assertThat(read).isSubsetOf(Optional.empty(), Optional.of(totals)).contains(Optional.empty());
  }

  @Test
  void aDamagedFirstHeaderIsSurvivedButToldOf() throws IOException {
    StorageSummary report =
        report(
            reading(Files.write(folder.resolve("header.db"), flip(database, 17, new Random(3)))));
    assertThat(report.totals()).isEqualTo(totals);
    assertThat(report.status().state()).isEqualTo(SourceStatus.State.STALE);
    assertThat(report.status().message()).contains("headers", "damaged");
  }

  @Test
  void whatIsNoSnapshotIsNamed() throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "is empty", new byte[0],
            "ends too soon", new byte[] {0x1f, (byte) 0x8b, 8},
            "encrypted with age; decrypt it first",
                "age-encryption.org/v1\n-> X25519 a".getBytes(UTF_8),
            "`age -d", "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl".getBytes(UTF_8),
            "encrypted with GnuPG", new byte[] {(byte) 0x8c, 13, 4, 9},
            "other!/db.enc is encrypted with OpenSSL", zip("db.enc", "Salted__12345678"),
            "SQLite", "SQLite format 3\0".getBytes(UTF_8),
            "is not an etcd snapshot", "kind: Pod\n".repeat(2000).getBytes(UTF_8),
            "is truncated", Arrays.copyOf(database, 3 * PAGE));
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      assertThatThrownBy(reading(Files.write(folder.resolve("other"), file.getValue()))::start)
          .hasMessageContaining(file.getKey());
    }
    assertThatThrownBy(reading(folder)::start).hasMessageContaining("member/snap/db");
    assertThatThrownBy(reading(folder.resolve("none"))::start).hasMessageEndingWith("no such file");
  }

  private static byte[] zip(String name, String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(name));
      zip.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private static byte[] flip(byte[] bytes, int at, Random random) {
    byte[] copy = bytes.clone();
    copy[at] ^= (byte) (1 << random.nextInt(8));
    return copy;
  }

  /** Returns the totals, unless the file was refused or the answer says that it is not whole. */
  private static Optional<Usage> tryToRead(byte[] bytes) throws IOException {
    try {
      return Optional.of(report(reading(Files.write(folder.resolve("damaged.db"), bytes))))
          .filter(report -> report.status().state() == SourceStatus.State.SYNCED)
          .map(StorageSummary::totals);
    } catch (PlimsollException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(PlimsollException.Code.INVALID_INPUT);
      return Optional.empty();
    }
  }
}

package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.reading;
import static dev.plimsoll.etcd.Hosts.report;
import static dev.plimsoll.etcd.Hosts.sizes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The forms in which a snapshot comes, and the revisions in it. */
@RealServers({"etcd", "etcdctl"})
class BackupTest {
  private static final byte[] NOTES = "Taken before the upgrade.".getBytes(UTF_8);

  @TempDir static Path folder;
  private static Etcd etcd;
  private static Path snapshot;
  private static byte[] bytes;

  /** What etcd held at each revision from the compaction on. */
  private static final NavigableMap<Long, Map<String, Integer>> STATES = new TreeMap<>();

  @BeforeAll
  static void fill(Etcd server) throws IOException {
    etcd = server;
    Hosts.write(etcd, "a", 6, 30_000);
    etcd.put("/registry/pods/ns-1/a-1", 1_200_000);
    etcd.put("/registry/pods/ns-0/a-0", 7);
    etcd.compact();
    STATES.put(etcd.revision(), etcd.sizes());
    STATES.put(etcd.put("/registry/pods/ns-0/a-0", 8), etcd.sizes());
    STATES.put(etcd.delete("/registry/pods/ns-1/a-1"), etcd.sizes());
    STATES.put(etcd.put("/registry/pods/ns-1/a-1", 9), etcd.sizes());
    snapshot = folder.resolve("snapshot.db");
    etcd.etcdctl("snapshot", "save", snapshot.toString());
    bytes = Files.readAllBytes(snapshot);
  }

  @Test
  void everyRevisionSinceTheCompactionIsAsEtcdHadIt() {
    STATES.forEach(
        (revision, state) -> {
          try (Plimsoll plimsoll = at(revision).start()) {
            assertThat(sizes(plimsoll)).isEqualTo(state);
            assertThat(plimsoll.storage().report().revision()).isEqualTo(revision);
            Map<String, Integer> values = new TreeMap<>();
            plimsoll
                .storage()
                .readValues(
                    place -> true,
                    Projection.NONE,
                    value -> values.put(new String(value.key(), UTF_8), value.valueBytes()));
            assertThat(values).isEqualTo(state);
          }
        });
  }

  @Test
  void onlyTheLastRevisionHasASizeAlarmsAndAdvice() {
    assertThat(report(at(STATES.lastKey())).facts().members()).hasSize(1);
    StoreFacts earlier = report(at(STATES.firstKey())).facts();
    assertThat(earlier.members()).isEmpty();
    assertThat(earlier.knowsAlarms()).isFalse();
    assertThat(report(at(STATES.lastKey() - 1)).advice()).isEmpty();
  }

  @Test
  void aRevisionThatIsNotThereIsRefusedWithTheNearest() {
    assertThatThrownBy(at(STATES.firstKey() - 1)::start)
        .hasMessageEndingWith("compacted; the oldest is " + STATES.firstKey());
    assertThatThrownBy(at(STATES.lastKey() + 1)::start)
        .hasMessageEndingWith("the newest is " + STATES.lastKey());
    assertThatThrownBy(at(0)::start).hasMessageContaining("is not a revision");
    assertThatThrownBy(Hosts.once(etcd.endpoint()).set("etcd.revision", "2")::start)
        .hasMessageContaining("applies only to etcd.snapshot");
  }

  @Test
  void aSnapshotIsFoundHoweverItIsPacked() throws IOException {
    byte[] member = Files.readAllBytes(etcd.database(0));
    for (byte[] packed :
        List.of(
            gzip(bytes),
            zip(Map.of("etcd-snapshot-server-1700000000", bytes)),
            gzip(tar(Map.of("notes.txt", NOTES, "../../snapshot.db.gz", gzip(bytes)))),
            tar(Map.of("etcd/member/snap/db", member, "etcd/member/wal/0.wal", NOTES)))) {
      assertThat(sizes(reading(file(packed)))).isEqualTo(etcd.sizes());
    }
  }

  @Test
  void aDataFolderIsReadFromAnyOfItsLevels() {
    Path snap = etcd.database(0).getParent();
    for (Path level : List.of(snap, snap.getParent(), snap.getParent().getParent())) {
      assertThat(sizes(reading(level))).isEqualTo(etcd.sizes());
    }
  }

  @Test
  void anArchiveWithoutExactlyOneWholeDatabaseIsRefused() throws IOException {
    byte[] damaged = bytes.clone();
    damaged[damaged.length - 1] ^= 1;
    Map<String, byte[]> refused =
        Map.of(
            "holds no etcd snapshot", zip(Map.of("notes.txt", NOTES)),
            "tuesday.db are databases", zip(Map.of("monday.db", bytes, "tuesday.db", bytes)),
            "is not an etcd snapshot", gzip(NOTES),
            "!/a.db is corrupt: its SHA-256", zip(Map.of("a.db", damaged)),
            "ends too soon", Arrays.copyOf(gzip(bytes), gzip(bytes).length / 2));
    for (Map.Entry<String, byte[]> input : refused.entrySet()) {
      assertThatThrownBy(reading(file(input.getValue()))::start)
          .hasMessageContaining(input.getKey());
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theCopyIsPrivateHasNoNameAndEndsWithItsHost() throws IOException {
    List<Path> before = unlinkedFiles();
    try (Plimsoll plimsoll = reading(file(gzip(bytes))).start()) {
      plimsoll.listers().types();
      assertThat(unlinkedFiles())
          .filteredOn(open -> !before.contains(open))
          .singleElement()
          .satisfies(
              copy -> {
                assertThat(Files.size(copy)).isEqualTo(bytes.length);
                assertThat(Files.getPosixFilePermissions(copy))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
              });
    }
    assertThat(unlinkedFiles()).isSubsetOf(before);
  }

  @Test
  void anInterruptedReaderLeavesTheCopyToTheOthers() throws IOException {
    try (Plimsoll plimsoll = reading(file(gzip(bytes))).start()) {
      assertThatThrownBy(
              () ->
                  plimsoll
                      .storage()
                      .readValues(
                          place -> true,
                          Projection.NONE,
                          value -> Thread.currentThread().interrupt()))
          .isInstanceOf(PlimsollException.class);
      assertThat(Thread.interrupted()).isTrue();
      List<Integer> read = new ArrayList<>();
      plimsoll
          .storage()
          .readValues(place -> true, Projection.NONE, value -> read.add(value.valueBytes()));
      assertThat(read).containsExactlyInAnyOrderElementsOf(etcd.sizes().values());
    }
  }

  private static List<Path> unlinkedFiles() throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> open = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path descriptor : open) {
        try {
          if (Files.readSymbolicLink(descriptor)
              .toString()
              .matches(".*/plimsoll\\d+.tmp .deleted.")) {
            found.add(descriptor);
          }
        } catch (NoSuchFileException expected) {
          // Another thread has closed it meanwhile.
        }
      }
    }
    return found;
  }

  private static Plimsoll.Builder at(long revision) {
    return reading(snapshot).set("etcd.revision", String.valueOf(revision));
  }

  private static Path file(byte[] content) throws IOException {
    return Files.write(folder.resolve("backup"), content);
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  private static byte[] zip(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(packed)) {
      for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue());
      }
    }
    return packed.toByteArray();
  }

  private static byte[] tar(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (TarArchiveOutputStream out = new TarArchiveOutputStream(packed)) {
      for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
        entry.setSize(file.getValue().length);
        out.putArchiveEntry(entry);
        out.write(file.getValue());
        out.closeArchiveEntry();
      }
    }
    return packed.toByteArray();
  }
}

package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassSharingIT {
  private final Machine machine;
  private final Path cache;
  private final Path log;

  ClassSharingIT(@TempDir Path folder) throws IOException {
    machine = Machine.in(folder).withJava().without("PLIMSOLL_CDS");
    cache = machine.root().resolve("home/.cache/plimsoll/cds");
    log = machine.root().resolve("home/classes.log");
  }

  @Test
  void firstRunsAtOnceMakeOneArchiveWhichLaterRunsUse() throws IOException {
    Path plimsoll = machine.install(Archive.PORTABLE, "plimsoll");
    machine.administer("chmod", "-R", "a-w", "plimsoll");

    List<Running> runs =
        Stream.generate(() -> machine.start(plimsoll, "--version")).limit(4).toList();

    assertThat(runs).allSatisfy(run -> assertThat(run.await().quietly()).startsWith("plimsoll "));
    await()
        .atMost(Duration.ofMinutes(3))
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(cached()).singleElement().asString().endsWith(".jsa"));
    assertThat(startsFromAnArchive(machine, plimsoll)).isTrue();
    assertThat(startsFromAnArchive(machine.with("PLIMSOLL_CDS", "off"), plimsoll)).isFalse();
  }

  @Test
  void anArchiveThatNoLongerFitsIsReplacedOrIgnored() throws IOException {
    Machine waiting = machine.with("PLIMSOLL_CDS", "wait");
    Path plimsoll = machine.install(Archive.PORTABLE, "before");
    assertThat(startsFromAnArchive(waiting, plimsoll)).isTrue();
    Path first = cached().get(0);

    // Java 17 crashes on an archive that was cut short.
    machine.administer("chmod", "u+w", first);
    try (FileChannel file = FileChannel.open(first, StandardOpenOption.WRITE)) {
      file.truncate(file.size() / 3);
    }
    assertThat(startsFromAnArchive(waiting, plimsoll)).as("after damage").isTrue();

    Files.move(machine.root().resolve("before"), machine.root().resolve("after"));
    Path moved = machine.root().resolve("after/bin/plimsoll");
    assertThat(startsFromAnArchive(waiting, moved)).as("after a move").isTrue();

    Path second = cached().stream().filter(file -> !file.equals(first)).findFirst().orElseThrow();
    FileTime time = Files.getLastModifiedTime(second);
    Files.delete(second);
    Files.setLastModifiedTime(Files.writeString(second, "no archive".repeat(1000)), time);
    assertThat(startsFromAnArchive(waiting, moved)).as("with one that the JVM refuses").isFalse();
  }

  @Test
  void withNowhereToKeepAnArchiveItRunsWithout() throws IOException {
    Machine waiting = machine.with("PLIMSOLL_CDS", "wait");
    Path plimsoll = machine.install(Archive.PORTABLE, "plimsoll");

    assertThat(startsFromAnArchive(waiting.without("HOME"), plimsoll)).isFalse();
    assertThat(startsFromAnArchive(waiting.with("HOME", "/"), plimsoll)).isFalse();
    assertThat(startsFromAnArchive(waiting.with("PLIMSOLL_CDS_DIR", plimsoll), plimsoll)).isFalse();
  }

  @Test
  void anUnknownModeIsRefused() throws IOException {
    machine
        .with("PLIMSOLL_CDS", "on")
        .run(machine.install(Archive.PORTABLE, "plimsoll"))
        .assertRefused("background, wait or off");
  }

  private List<Path> cached() throws IOException {
    try (Stream<Path> files = Files.list(cache)) {
      return files.toList();
    }
  }

  /** Either way, the run must be like any other. */
  private boolean startsFromAnArchive(Machine on, Path plimsoll) throws IOException {
    assertThat(
            on.with("JAVA_OPTS", "-Xlog:class+load:file=" + log)
                .run(plimsoll, "--version")
                .quietly())
        .startsWith("plimsoll ")
        .hasLineCount(1);
    return Files.readString(log).contains("dev.plimsoll.cli.Main source: shared objects file");
  }
}

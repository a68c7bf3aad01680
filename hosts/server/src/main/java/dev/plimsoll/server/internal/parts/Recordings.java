package dev.plimsoll.server.internal.parts;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.storage.StorageReader;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Names the backups and files that answers come from. Such a source is always synced, but says
 * nothing of the present. Ask only once it has been read.
 */
public record Recordings(Plimsoll plimsoll) {

  /** Returns words such as "files", or nothing if the sources that are read are live. */
  public Optional<String> behind(Predicate<Report.Source> reads) {
    Optional<String> objects = reads.test(Report.Source.OBJECTS) ? ofObjects() : Optional.empty();
    return objects.or(
        () -> reads.test(Report.Source.STORAGE) ? of(plimsoll.storage()) : Optional.empty());
  }

  private static Optional<String> of(StorageReader storage) {
    return storage.cluster().isRecorded() ? Optional.of("a backup") : Optional.empty();
  }

  private Optional<String> ofObjects() {
    Coverage coverage = plimsoll.listers().coverage();
    return coverage
        .moment()
        .map(moment -> "a backup of " + moment.truncatedTo(ChronoUnit.SECONDS))
        .or(() -> coverage.isExhaustive() ? Optional.empty() : Optional.of("files"));
  }
}

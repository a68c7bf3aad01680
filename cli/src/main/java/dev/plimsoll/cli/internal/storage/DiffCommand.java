package dev.plimsoll.cli.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.cli.internal.Subcommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.storage.DiffResult;
import dev.plimsoll.reports.internal.storage.DiffSide;
import dev.plimsoll.reports.internal.storage.Query;
import dev.plimsoll.reports.internal.storage.SavedReport;
import dev.plimsoll.reports.internal.storage.StorageResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code plimsoll storage diff}. */
@Command(
    name = "diff",
    description =
        "Shows what grew and shrank between two snapshots, or two reports saved with -o json.")
final class DiffCommand extends Subcommand {
  @ParentCommand private @Nullable StorageCommand storage;

  @Parameters(
      arity = "0..*",
      paramLabel = "OLD NEW",
      hideParamSyntax = true,
      description = "The earlier file and the later one.")
  private List<Path> files = new ArrayList<>();

  @Override
  public Integer call() {
    if (requireNonNull(storage).etcd.namesSource() || files.size() != 2) {
      throw misuse("diff takes two files, OLD and NEW, and no other source");
    }
    Query query = storage.rows.query(root().format(), false, QueryOptions.TABLE_ROWS);
    root().print(new DiffResult(query, read(files.get(0), query), read(files.get(1), query)));
    return 0;
  }

  private DiffSide read(Path file, Query query) {
    if (SavedReport.isOne(file)) {
      return SavedReport.read(file, query);
    }
    Plimsoll.Builder builder =
        requireNonNull(storage)
            .etcd
            .applyTo(root().builder())
            .set("lister.provider", "none")
            .set("storage.provider", "etcd-snapshot")
            .set("etcd.snapshot", file.toString());
    try (Plimsoll plimsoll = builder.startInBackground()) {
      return StorageResult.of(
              StorageCommand.awaitStorage(plimsoll, root().terminal()), query.everyRow())
          .asSide(file.toString());
    }
  }
}

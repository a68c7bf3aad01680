package dev.plimsoll.reports.internal.output;

import dev.plimsoll.spi.SourceStatus;
import java.util.List;
import java.util.Locale;

/** An answer, which can be shown in every format. */
public interface Result {
  /** Returns the state of each source that the answer rests on. */
  List<SourceStatus> sources();

  /** Returns the JSON fields that are particular to this answer. */
  Fields fields();

  Csv csv();

  /** Writes it for a person. */
  void write(Page page);

  /** Returns the whole JSON document. */
  default Fields document() {
    return new Fields()
        .put(
            "complete",
            sources().stream().allMatch(source -> source.state() == SourceStatus.State.SYNCED))
        .put(
            "sources",
            sources().stream()
                .map(
                    source ->
                        new Fields()
                            .put("name", source.name())
                            .put("state", source.state().name().toLowerCase(Locale.ROOT))
                            .put("message", source.message().isEmpty() ? null : source.message()))
                .toList())
        .putAll(fields());
  }

  /** Flat rows, and which of their fields to write. */
  record Csv(List<String> columns, List<Fields> rows) {}
}

package dev.plimsoll.reports.internal.storage;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.Usage;
import java.util.List;

/** One of the two states that are compared, with all of its rows that pass the filters. */
public record DiffSide(SourceStatus status, long revision, Usage totals, List<Row> rows) {}

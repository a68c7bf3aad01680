package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.Usage;
import java.util.List;

/** The ledger's view of {@link StorageSource#advise}. */
@FunctionalInterface
public interface Advisor {
  Advisor NONE = (revision, totals, facts) -> List.of();

  List<Advice> advise(long revision, Usage totals, StoreFacts facts);
}

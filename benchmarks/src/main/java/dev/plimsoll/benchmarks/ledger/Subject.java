package dev.plimsoll.benchmarks.ledger;

/** Whose design is measured. */
public enum Subject {
  PLIMSOLL,
  RIVAL;

  /** Returns an instance that holds the first keys, each at revision 1. */
  Sizes holding(int keys) {
    Sizes sizes = this == PLIMSOLL ? new Ledger() : new LockedMap();
    for (int n = 0; n < keys; n++) {
      sizes.put(Keys.of(n), Keys.USUAL_BYTES, 1);
    }
    return sizes;
  }
}

package dev.plimsoll.storage.internal.waste;

import java.util.Set;

/**
 * One object that may be deleted, as long as it stays as it was read.
 *
 * @param path where the API server serves it, from the server's root
 * @param dependents all that the garbage collector then deletes too
 * @param cascades false if it may have dependents that were not seen, which are to be left
 */
record Deletion(
    InventoryItem object, String path, Set<InventoryItem> dependents, boolean cascades) {}

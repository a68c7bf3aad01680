package dev.plimsoll.storage.internal.waste;

/** Why something that looks like waste gets no command. The first that applies is given. */
enum Obstacle {
  UNREADABLE("Unreadable", "It cannot be read or addressed, so a delete of it cannot be guarded"),
  FINALIZER("Finalizer", "It has a finalizer or is being deleted, so a delete would not free it"),
  OWNER_UNKNOWN(
      "OwnerUnknown",
      "Its owner is of a type that was not read, is not served, or cannot own it, so it may be no"
          + " orphan"),
  OWNER_TERMINATING("OwnerTerminating", "Its owner is being deleted, and may be leaving it behind"),
  MANAGED("Managed", "Helm, Argo CD, Flux or the like manages it, and would make it again"),
  OWNED("Owned", "Its owner may still count on it, or run it again"),
  HOLDS_MORE("HoldsMore", "Deleting it takes data or objects along that no reference shows"),
  DEPENDENTS_IN_USE(
      "DependentsInUse",
      "It would take along a dependent that runs, holds data, has a finalizer or has another"
          + " owner"),
  DEPENDENTS_UNKNOWN(
      "DependentsUnknown", "It may have dependents among objects that were not read"),
  TOO_RECENT("TooRecent", "It is newer than --older-than");

  final String code;
  final String message;

  Obstacle(String code, String message) {
    this.code = code;
    this.message = message;
  }
}

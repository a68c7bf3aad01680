package dev.plimsoll.spi.lister;

/**
 * One of an object's {@code ownerReferences}.
 *
 * @param ref the owner, given its dependent's namespace even if it is cluster-scoped
 * @param controller whether the reference has the {@code controller} flag
 */
public record Owner(ObjectRef ref, boolean controller) {}

package dev.plimsoll.core.internal.report;

import dev.plimsoll.spi.resolver.Resolvers;
import java.util.Optional;

/**
 * The resolvers once more, over the cluster as it is without its overlays. They share its watches.
 *
 * @param resolvers nothing if there is no overlay
 */
public record BeneathOverlays(Optional<Resolvers> resolvers) {}

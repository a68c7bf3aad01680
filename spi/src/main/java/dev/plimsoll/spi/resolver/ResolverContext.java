package dev.plimsoll.spi.resolver;

import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Listers;

/** What a resolver works with. Core implements it; methods may be added. */
public interface ResolverContext extends Resolvers {
  /** Returns the host's settings. */
  Settings settings();

  /** Returns the cluster's objects. */
  Listers listers();
}

package dev.plimsoll.spi.resolver;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.storage.StorageReader;
import java.time.Clock;
import java.util.function.Function;

/** What a resolver works with. Core implements it; methods may be added. */
public interface ResolverContext extends Resolvers {
  /** Returns the host's settings. */
  Settings settings();

  /** Returns the cluster's objects. */
  Listers listers();

  /**
   * Returns what the key-value store holds.
   *
   * @throws PlimsollException if no storage source is configured
   */
  StorageReader storage();

  /**
   * Asks only the resolvers that come after this one, so that it can amend their answer. If there
   * are none, or all of them pass, so does the result. A question of another type is simply
   * resolved.
   */
  <A> Resolution<A> next(Question<A> question);

  /** Returns the host's clock, which rules should read in place of the system's. */
  Clock clock();

  /**
   * Returns the host's one instance of a class, which the factory makes when it is first asked for.
   * It lets several resolvers share their listers and caches.
   */
  <T> T shared(Class<T> type, Function<ResolverContext, T> factory);
}

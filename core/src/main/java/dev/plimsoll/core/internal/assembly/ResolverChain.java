package dev.plimsoll.core.internal.assembly;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.stream.Collectors.groupingBy;

import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts each question to its resolvers in order of priority. One whose plugin fails is passed over,
 * and the failure is among the reasons of whatever the others say.
 */
@Singleton
final class ResolverChain implements ResolverContext {
  private static final Logger LOG = System.getLogger(ResolverChain.class.getName());

  private final Map<Class<?>, List<Link<?, ?>>> byQuestion;
  private final Settings settings;
  private final ListerService listers;
  private final Lifecycle lifecycle;

  @Inject
  ResolverChain(Plugins plugins, Settings settings, ListerService listers, Lifecycle lifecycle) {
    this.settings = settings;
    this.listers = listers;
    this.lifecycle = lifecycle;
    // The sort is stable, and plugins come sorted by name.
    byQuestion =
        plugins.resolvers().stream()
            .sorted(
                Comparator.<ResolverProvider<?, ?>>comparingInt(ResolverProvider::priority)
                    .reversed())
            .<Link<?, ?>>map(provider -> new Link<>(provider))
            .collect(groupingBy(link -> link.provider.question()));
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public Listers listers() {
    return listers.listers();
  }

  /** Makes a question's resolvers, so that they declare their fields before anything is listed. */
  void prepare(Class<?> question) {
    if (listers.isConfigured()) {
      byQuestion.getOrDefault(question, List.of()).forEach(Link::prepare);
    }
  }

  @Override
  @SuppressWarnings("unchecked") // A provider's types tie its answers to its class of question.
  public <A> Resolution<A> resolve(Question<A> question) {
    List<Reason> failures = new ArrayList<>();
    for (Link<?, ?> link : byQuestion.getOrDefault(question.getClass(), List.of())) {
      try {
        Resolution<A> resolution = (Resolution<A>) link.ask(question);
        if (!resolution.isPass()) {
          return resolution.withReasons(failures);
        }
      } catch (PlimsollException e) {
        if (e.code() != PLUGIN_FAILED) {
          return Resolution.<A>none(Reason.of(e)).withReasons(failures);
        }
        LOG.log(Level.DEBUG, "a resolver failed", e);
        failures.add(Reason.of(e));
      }
    }
    return failures.isEmpty()
        ? Resolution.none(
            Reason.UNANSWERED, "no plugin answers " + question.getClass().getSimpleName())
        : Resolution.<A>pass().withReasons(failures);
  }

  private final class Link<Q extends Question<A>, A> {
    private final ResolverProvider<Q, A> provider;
    private volatile @Nullable Resolver<Q, A> resolver;

    Link(ResolverProvider<Q, A> provider) {
      this.provider = provider;
    }

    /** A plugin that fails here is tried again, and named, when its question is asked. */
    void prepare() {
      try {
        resolver();
      } catch (PlimsollException e) {
        if (e.code() != PLUGIN_FAILED) {
          throw e;
        }
      }
    }

    private synchronized Resolver<Q, A> resolver() {
      if (resolver == null) {
        resolver = lifecycle.own(provider.create(ResolverChain.this));
      }
      return resolver;
    }

    Resolution<A> ask(Question<?> question) {
      Resolver<Q, A> made = resolver;
      return (made != null ? made : resolver()).resolve(provider.question().cast(question));
    }
  }
}

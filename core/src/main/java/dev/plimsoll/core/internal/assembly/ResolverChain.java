package dev.plimsoll.core.internal.assembly;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.plimsoll.core.internal.assembly.Plugins.Provided;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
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
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts each question to its resolvers in order of priority, and contains their failures. */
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
                comparingInt(
                        (Provided<ResolverProvider<?, ?>> provided) ->
                            provided.provider().priority())
                    .reversed())
            .<Link<?, ?>>map(provided -> new Link<>(provided.plugin(), provided.provider()))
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
    for (Link<?, ?> link : byQuestion.getOrDefault(question.getClass(), List.of())) {
      Resolution<A> resolution = (Resolution<A>) link.ask(question);
      if (resolution.answer().isPresent() || !resolution.reasons().isEmpty()) {
        return resolution;
      }
    }
    return Resolution.none(
        Reason.UNANSWERED, "no plugin answers " + question.getClass().getSimpleName());
  }

  private final class Link<Q extends Question<A>, A> {
    private final String plugin;
    private final ResolverProvider<Q, A> provider;
    private volatile @Nullable Resolver<Q, A> resolver;

    Link(String plugin, ResolverProvider<Q, A> provider) {
      this.plugin = plugin;
      this.provider = provider;
    }

    void prepare() {
      Plugins.guard(plugin, "make a resolver", this::resolver);
    }

    private synchronized Resolver<Q, A> resolver() {
      if (resolver == null) {
        resolver = lifecycle.own(provider.create(ResolverChain.this));
      }
      return resolver;
    }

    Resolution<A> ask(Question<?> question) {
      try {
        Resolver<Q, A> made = resolver;
        return requireNonNull(
            (made != null ? made : resolver()).resolve(provider.question().cast(question)),
            "it returned null");
      } catch (PlimsollException e) {
        return Resolution.none(Reason.of(e));
      } catch (MalformedException e) {
        return Resolution.none(Reason.MALFORMED, e.getMessage());
      } catch (RuntimeException | LinkageError | StackOverflowError e) {
        LOG.log(Level.DEBUG, "a resolver failed", e);
        return Resolution.none(
            Reason.PLUGIN_FAILED,
            "plugin "
                + plugin
                + " failed to answer "
                + provider.question().getSimpleName()
                + ": "
                + e);
      }
    }
  }
}

package dev.plimsoll.core.internal.assembly;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.core.internal.branch.PrivateBranches;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.core.internal.objects.Scope;
import dev.plimsoll.core.internal.objects.ScopedListers;
import dev.plimsoll.core.internal.report.Questions;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageReader;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Puts each question to its resolvers in order of priority. One whose plugin fails is passed over,
 * and the failure is among the reasons of whatever the others say. A resolver that this thread is
 * already asking the same question is passed over too, so asking again from within cannot recurse.
 *
 * <p>A branch is a chain that sees the cluster through a {@link Scope}. It borrows the host's
 * stateless resolvers, whose listers and questions go to the branch while this thread asks for it.
 * Any other resolver may remember what it reads, so a branch makes its own when it needs one.
 */
@Singleton
final class ResolverChain implements ResolverContext, Questions, PrivateBranches {
  private static final Logger LOG = System.getLogger(ResolverChain.class.getName());

  /** A question that a resolver is answering, within those that it was asked for. */
  private record Call(Link<?, ?> link, Question<?> question, @Nullable Call outer) {}

  private static final ThreadLocal<@Nullable Call> INNERMOST = new ThreadLocal<>();

  private final Map<Class<?>, List<Link<?, ?>>> byQuestion;

  /** The branch for which this thread is asking one of the host's resolvers. */
  private final ThreadLocal<@Nullable ResolverChain> borrower;

  /** Null unless this is a branch. */
  private final @Nullable Scope scope;

  /** What a branch has in place of the host's links. */
  private final Map<Link<?, ?>, Link<?, ?>> ownLinks = new ConcurrentHashMap<>();

  private final Map<Class<?>, Object> shared = new HashMap<>();
  private final Settings settings;
  private final ListerService listers;
  private final StorageService storage;
  private final Clock clock;
  private final Lifecycle lifecycle;

  @Inject
  ResolverChain(
      Plugins plugins,
      Settings settings,
      ListerService listers,
      StorageService storage,
      Clock clock,
      Lifecycle lifecycle) {
    this.settings = settings;
    this.listers = listers;
    this.storage = storage;
    this.clock = clock;
    this.lifecycle = lifecycle;
    byQuestion = new HashMap<>();
    borrower = new ThreadLocal<>();
    scope = null;
    // The sort is stable, and plugins come sorted by name.
    List<ResolverProvider<?, ?>> providers = new ArrayList<>(plugins.resolvers());
    providers.sort(
        Comparator.<ResolverProvider<?, ?>>comparingInt(ResolverProvider::priority).reversed());
    for (ResolverProvider<?, ?> provider : providers) {
      List<Link<?, ?>> links =
          byQuestion.computeIfAbsent(provider.question(), first -> new ArrayList<>());
      links.add(new Link<>(provider, links.size()));
    }
  }

  private ResolverChain(ResolverChain host, Scope scope, Lifecycle owner) {
    byQuestion = host.byQuestion;
    borrower = host.borrower;
    settings = host.settings;
    listers = host.listers;
    storage = host.storage;
    clock = host.clock;
    this.scope = scope;
    lifecycle = owner;
  }

  @Override
  public ResolverContext open(Scope through, Lifecycle owner) {
    return new ResolverChain(this, through, owner);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public Listers listers() {
    Listers all = listers.listers();
    Scope own = scope;
    if (own == null) {
      return new ScopedListers(all, this::borrowersScope, subscription -> subscription);
    }
    return new ScopedListers(
        own.hidesForecasts() ? all.withoutForecasts() : all, () -> own, lifecycle::own);
  }

  private @Nullable Scope borrowersScope() {
    ResolverChain branch = borrower.get();
    return branch == null ? null : branch.scope;
  }

  @Override
  public StorageReader storage() {
    return storage.reader();
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public <T> T shared(Class<T> type, Function<ResolverContext, T> factory) {
    // A factory may ask for another shared instance, which computeIfAbsent would not allow.
    synchronized (shared) {
      if (!shared.containsKey(type)) {
        shared.put(type, factory.apply(this));
      }
      return type.cast(requireNonNull(shared.get(type)));
    }
  }

  /** Makes a question's resolvers, so that they declare their fields before anything is listed. */
  @Override
  public void prepare(Class<?> question) {
    if (listers.isConfigured()) {
      byQuestion.getOrDefault(question, List.of()).forEach(Link::prepare);
    }
  }

  @Override
  public <A> Resolution<A> resolve(Question<A> question) {
    Resolution<A> resolution = askFrom(0, question);
    return resolution.isPass()
        ? Resolution.none(
            Reason.UNANSWERED, "no plugin answers " + question.getClass().getSimpleName())
        : resolution;
  }

  /** What is shared has no place in a chain, so for it the next resolver is the first idle one. */
  @Override
  public <A> Resolution<A> next(Question<A> question) {
    return askFrom(0, question);
  }

  @SuppressWarnings("unchecked") // A provider's types tie its answers to its class of question.
  private <A> Resolution<A> askFrom(int first, Question<A> question) {
    ResolverChain asker = scope != null ? this : requireNonNullElse(borrower.get(), this);
    List<Link<?, ?>> links = byQuestion.getOrDefault(question.getClass(), List.of());
    List<Reason> failures = new ArrayList<>();
    for (int position = first; position < links.size(); position++) {
      try {
        Resolution<A> resolution = (Resolution<A>) asker.ask(links.get(position), question);
        if (!resolution.isPass()) {
          return resolution.withReasons(failures);
        }
      } catch (PlimsollException e) {
        if (e.code() != PlimsollException.Code.PLUGIN_FAILED) {
          return Resolution.<A>none(Reason.of(e)).withReasons(failures);
        }
        LOG.log(Level.DEBUG, "a resolver failed", e);
        failures.add(Reason.of(e));
      }
    }
    return Resolution.<A>pass().withReasons(failures);
  }

  /** Puts a question to one of the host's links, or to what this branch has in its place. */
  private Resolution<?> ask(Link<?, ?> link, Question<?> question) {
    if (scope == null) {
      return link.ask(question);
    }
    // The host's listers have the forecast in them.
    if (!link.provider.isStateless() || (scope.hidesForecasts() && listers.hasForecast())) {
      return ownLinks
          .computeIfAbsent(link, first -> new Link<>(link.provider, link.position))
          .ask(question);
    }
    ResolverChain outer = borrower.get();
    borrower.set(this);
    try {
      return link.ask(question);
    } finally {
      borrower.set(outer);
    }
  }

  /** One resolver, made on first use. It is also that resolver's context, which knows its place. */
  private final class Link<Q extends Question<A>, A> implements ResolverContext {
    private final ResolverProvider<Q, A> provider;
    private final int position;
    private volatile @Nullable Resolver<Q, A> resolver;

    Link(ResolverProvider<Q, A> provider, int position) {
      this.provider = provider;
      this.position = position;
    }

    /** A plugin that fails here is tried again, and named, when its question is asked. */
    void prepare() {
      try {
        resolver();
      } catch (PlimsollException e) {
        if (e.code() != PlimsollException.Code.PLUGIN_FAILED) {
          throw e;
        }
      }
    }

    private synchronized Resolver<Q, A> resolver() {
      if (resolver == null) {
        resolver = lifecycle.own(provider.create(this));
      }
      return resolver;
    }

    Resolution<A> ask(Question<?> question) {
      Call outer = INNERMOST.get();
      for (Call call = outer; call != null; call = call.outer) {
        if (call.link.equals(this) && call.question.equals(question)) {
          return Resolution.pass();
        }
      }
      INNERMOST.set(new Call(this, question, outer));
      try {
        Resolver<Q, A> made = resolver;
        return (made != null ? made : resolver()).resolve(provider.question().cast(question));
      } finally {
        INNERMOST.set(outer);
      }
    }

    @Override
    public <B> Resolution<B> next(Question<B> question) {
      return question.getClass() == provider.question()
          ? askFrom(position + 1, question)
          : resolve(question);
    }

    @Override
    public <B> Resolution<B> resolve(Question<B> question) {
      return ResolverChain.this.resolve(question);
    }

    @Override
    public Settings settings() {
      return settings;
    }

    @Override
    public Listers listers() {
      return ResolverChain.this.listers();
    }

    @Override
    public StorageReader storage() {
      return ResolverChain.this.storage();
    }

    @Override
    public Clock clock() {
      return clock;
    }

    @Override
    public <T> T shared(Class<T> type, Function<ResolverContext, T> factory) {
      return ResolverChain.this.shared(type, factory);
    }
  }
}

package dev.plimsoll.core.internal.guard;

import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.feed.PodRelation;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageReader;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** A resolver, made with a context that guards whatever it hands to a lister. */
final class GuardedResolver<Q extends Question<A>, A> implements Resolver<Q, A> {
  private final Guard guard;
  private final String answering;
  private final Reads own = new Reads();
  private final AtomicBoolean shares = new AtomicBoolean();
  private final Resolver<Q, A> resolver;

  GuardedResolver(Guard guard, ResolverProvider<Q, A> provider, ResolverContext context) {
    String question = provider.question().getSimpleName();
    this.guard = guard;
    answering = "answer " + question;
    Context guarded = new Context(guard, context, own, shares);
    resolver =
        own.during(
            () -> guard.call("make its resolver of " + question, () -> provider.create(guarded)));
  }

  @Override
  public Resolution<A> resolve(Q question) {
    return own.answering(
        () ->
            shares.get()
                ? guard.sharedReads().answering(() -> answer(question))
                : answer(question));
  }

  private Resolution<A> answer(Q question) {
    return guard.call(
        answering,
        () -> {
          try {
            Resolution<A> resolution = resolver.resolve(question);
            return question instanceof RelationOf ? withGuardedRelation(resolution) : resolution;
          } catch (MalformedException e) {
            return Resolution.none(Reason.MALFORMED, e.getMessage());
          }
        });
  }

  /** A relation is the only answer whose methods core calls later, so it needs the guard too. */
  @SuppressWarnings("unchecked") // The answer to RelationOf is a PodRelation.
  private Resolution<A> withGuardedRelation(Resolution<A> resolution) {
    return resolution.map(relation -> (A) new GuardedRelation(guard, (PodRelation) relation));
  }

  @Override
  public void close() {
    guard.runOrWarn("close a resolver", resolver::close);
  }

  private record Context(Guard guard, ResolverContext context, Reads own, AtomicBoolean shares)
      implements ResolverContext {
    @Override
    public Settings settings() {
      return context.settings();
    }

    @Override
    public Listers listers() {
      return guard.guarded(context.listers(), own);
    }

    @Override
    public StorageReader storage() {
      StorageReader storage = context.storage();
      // The reader may be kept, so each later answer may rest on it too.
      own.addStorage(storage::status);
      return storage;
    }

    @Override
    public Clock clock() {
      return context.clock();
    }

    @Override
    public <B> Resolution<B> next(Question<B> question) {
      return own.unlessOthers().during(() -> context.next(question));
    }

    @Override
    public <T> T shared(Class<T> type, Function<ResolverContext, T> factory) {
      shares.set(true);
      Reads shared = guard.sharedReads();
      // The question that first asks for the instance had begun without these.
      return shared.answering(
          () ->
              context.shared(
                  type,
                  plain ->
                      shared.during(
                          () -> factory.apply(new Context(guard, plain, shared, shares)))));
    }

    @Override
    public <B> Resolution<B> resolve(Question<B> question) {
      return own.unlessOthers().during(() -> context.resolve(question));
    }
  }
}

package dev.plimsoll.spi.resolver;

import java.util.function.Function;

/**
 * Makes a resolver when its question is first asked. Immutable.
 *
 * @param <Q> the type of the question
 * @param <A> the type of the answer
 */
public final class ResolverProvider<Q extends Question<A>, A> {
  private final Class<Q> question;
  private final Function<ResolverContext, Resolver<Q, A>> factory;
  private final int priority;

  private ResolverProvider(
      Class<Q> question, Function<ResolverContext, Resolver<Q, A>> factory, int priority) {
    this.question = question;
    this.factory = factory;
    this.priority = priority;
  }

  /**
   * Returns a provider of priority 0, which the built-in resolvers have.
   *
   * @param factory declares the listers that the resolver will read, and reads none
   */
  public static <Q extends Question<A>, A> ResolverProvider<Q, A> of(
      Class<Q> question, Function<ResolverContext, Resolver<Q, A>> factory) {
    return new ResolverProvider<>(question, factory, 0);
  }

  /** Returns a copy that is asked before those of lower priority. Ties go by the plugin's name. */
  public ResolverProvider<Q, A> withPriority(int priority) {
    return new ResolverProvider<>(question, factory, priority);
  }

  /** Returns the type of question that it answers. */
  public Class<Q> question() {
    return question;
  }

  /** Returns its priority. */
  public int priority() {
    return priority;
  }

  /** Makes the resolver. */
  public Resolver<Q, A> create(ResolverContext context) {
    return factory.apply(context);
  }
}

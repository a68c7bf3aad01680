package dev.plimsoll.spi.resolver;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.MalformedException;
import java.util.ArrayList;
import java.util.List;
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
  private final boolean stateless;

  private ResolverProvider(
      Class<Q> question,
      Function<ResolverContext, Resolver<Q, A>> factory,
      int priority,
      boolean stateless) {
    this.question = question;
    this.factory = factory;
    this.priority = priority;
    this.stateless = stateless;
  }

  /**
   * Returns a provider of priority 0, which the built-in resolvers have.
   *
   * @param factory declares the listers that the resolver will read, and reads none
   */
  public static <Q extends Question<A>, A> ResolverProvider<Q, A> of(
      Class<Q> question, Function<ResolverContext, Resolver<Q, A>> factory) {
    return new ResolverProvider<>(question, factory, 0, false);
  }

  /**
   * Returns a provider of one rule among many: what the rule finds is put before what the later
   * resolvers of the question find. If it cannot look, that is among the reasons, and the other
   * rules' findings stand.
   *
   * @param factory declares the listers that the rule will read, and reads none
   */
  public static <Q extends Question<List<E>>, E> ResolverProvider<Q, List<E>> rule(
      Class<Q> question, Function<ResolverContext, Function<Q, List<E>>> factory) {
    return of(
        question,
        context -> {
          Function<Q, List<E>> rule = ruleOrFailure(factory, context);
          return asked -> {
            List<E> found = new ArrayList<>();
            List<Reason> failures = new ArrayList<>();
            try {
              found.addAll(rule.apply(asked));
            } catch (PlimsollException e) {
              failures.add(Reason.of(e));
            } catch (MalformedException e) {
              failures.add(new Reason(Reason.MALFORMED, e.getMessage(), ""));
            }
            Resolution<List<E>> rest = context.next(asked);
            rest.answer().ifPresent(found::addAll);
            return Resolution.of(List.copyOf(found)).withReasons(failures).withReasonsOf(rest);
          };
        });
  }

  /** A rule that declares a lister where there is no source of objects fails alone. */
  private static <Q, A> Function<Q, A> ruleOrFailure(
      Function<ResolverContext, Function<Q, A>> factory, ResolverContext context) {
    try {
      return factory.apply(context);
    } catch (PlimsollException e) {
      return asked -> {
        throw e;
      };
    }
  }

  /** Returns a copy that is asked before those of lower priority. Ties go by the plugin's name. */
  public ResolverProvider<Q, A> withPriority(int priority) {
    return new ResolverProvider<>(question, factory, priority, stateless);
  }

  /**
   * Returns a copy whose one resolver also answers about given objects and for watches. Otherwise
   * each such question gets a new resolver, which is slower but cannot leak what it was given.
   *
   * <p>The resolver, and what it shares, must read listers only on the thread that asks and before
   * it returns. It may remember a result only under a key that holds all of the result's inputs.
   */
  public ResolverProvider<Q, A> stateless() {
    return new ResolverProvider<>(question, factory, priority, true);
  }

  /** Returns whether it was declared {@link #stateless}. */
  public boolean isStateless() {
    return stateless;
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

package dev.plimsoll.spi.resolver;

/**
 * Answers one type of question. It is called from any thread. What it throws becomes the reason why
 * that one question has no answer.
 *
 * @param <Q> the type of the question
 * @param <A> the type of the answer
 */
@FunctionalInterface
public interface Resolver<Q extends Question<A>, A> extends AutoCloseable {
  /** Returns an answer, a reason why there is none, or {@link Resolution#pass}. */
  Resolution<A> resolve(Q question);

  /** Ends whatever it listens to or polls. */
  @Override
  default void close() {}
}

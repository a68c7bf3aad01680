package dev.plimsoll.spi.resolver;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.MalformedException;

/**
 * Answers one type of question. It is called from any thread. A {@link PlimsollException} or {@link
 * MalformedException} that it throws becomes the reason why that one question has no answer. If it
 * throws anything else, the next resolver is asked, and the failure is among the reasons.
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

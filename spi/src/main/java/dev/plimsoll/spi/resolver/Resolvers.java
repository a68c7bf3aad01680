package dev.plimsoll.spi.resolver;

/** Answers questions through the resolvers of all plugins. Thread-safe. */
public interface Resolvers {
  /** Asks each resolver of this type of question, the highest priority first, until one decides. */
  <A> Resolution<A> resolve(Question<A> question);
}

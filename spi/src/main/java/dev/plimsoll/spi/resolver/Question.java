package dev.plimsoll.spi.resolver;

/**
 * Something to ask, usually a record. A plugin may define its own, which {@code plimsoll ask} can
 * put if it is a record.
 *
 * @param <A> the type of the answer
 */
@SuppressWarnings("unused") // The parameter ties a question to its answer at compile time.
public interface Question<A> {}

package dev.plimsoll.core.internal.report;

/** Makes a question's resolvers before it is first asked. */
@FunctionalInterface
public interface Questions {
  void prepare(Class<?> question);
}

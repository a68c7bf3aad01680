package dev.plimsoll.core.internal.branch;

import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.objects.Scope;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;

/** Opens views of the cluster that only their caller sees. */
public interface PrivateBranches {
  /** Returns what answers through a scope, until the owner is closed. */
  ResolverContext open(Scope scope, Lifecycle owner);

  /** Answers one question through a scope. */
  default <A> Resolution<A> resolve(Scope scope, Question<A> question) {
    try (Lifecycle owner = new Lifecycle()) {
      return open(scope, owner).resolve(question);
    }
  }
}

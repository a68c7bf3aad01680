package dev.plimsoll.core.internal.report;

import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.List;

/** Opens views of the cluster that only their caller sees. */
@FunctionalInterface
public interface PrivateBranches {
  /** Returns what answers with these objects in place, until the owner is closed. */
  ResolverContext open(List<Value> objects, Lifecycle owner);
}

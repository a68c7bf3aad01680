package dev.plimsoll.server.internal.page;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import java.util.Set;

/**
 * The types whose objects the page may read: pods, workloads, and those of the parts that are
 * served. Reading a type starts a watch, which a visitor must not do for any, such as Secrets.
 */
record Explorable(boolean nodes, boolean autoscalers) {
  private static final Set<ResourceKind> ALWAYS =
      Set.of(Kinds.POD, Kinds.DAEMON_SET, Kinds.JOB, Kinds.CRON_JOB);

  boolean includes(ResourceType type) {
    ResourceKind kind = type.kind().anyVersion();
    return type.scalable()
        || ALWAYS.contains(kind)
        || (nodes && kind.equals(Kinds.NODE))
        || (autoscalers && Autoscalers.KINDS.contains(kind));
  }
}

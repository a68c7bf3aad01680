package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ResourceKind;

/** The built-in kinds that are most often listed. */
public final class Kinds {
  /** Pods. */
  public static final ResourceKind POD = ResourceKind.of("", "Pod");

  /** Nodes. */
  public static final ResourceKind NODE = ResourceKind.of("", "Node");

  /** Namespaces. */
  public static final ResourceKind NAMESPACE = ResourceKind.of("", "Namespace");

  /** Replication controllers. */
  public static final ResourceKind REPLICATION_CONTROLLER =
      ResourceKind.of("", "ReplicationController");

  /** Deployments. */
  public static final ResourceKind DEPLOYMENT = ResourceKind.of("apps", "Deployment");

  /** Replica sets. */
  public static final ResourceKind REPLICA_SET = ResourceKind.of("apps", "ReplicaSet");

  /** Stateful sets. */
  public static final ResourceKind STATEFUL_SET = ResourceKind.of("apps", "StatefulSet");

  /** Daemon sets. */
  public static final ResourceKind DAEMON_SET = ResourceKind.of("apps", "DaemonSet");

  /** Jobs. */
  public static final ResourceKind JOB = ResourceKind.of("batch", "Job");

  /** Cron jobs. */
  public static final ResourceKind CRON_JOB = ResourceKind.of("batch", "CronJob");

  /** Custom resource definitions. */
  public static final ResourceKind CRD =
      ResourceKind.of("apiextensions.k8s.io", "CustomResourceDefinition");

  private Kinds() {}
}

package dev.plimsoll.server;

import java.time.Duration;
import java.util.stream.IntStream;

/**
 * What can go wrong. Faults that overlap begin in this order and end in the reverse, so that those
 * that need a server find it running, and Plimsoll is the last to see the cluster again.
 */
enum Fault {
  CUT_API_SERVER,
  STALL_API_SERVER,
  CUT_ETCD,
  STALL_ETCD,
  EXPIRE_TOKEN,
  REVOKE_RIGHTS,
  DELETE_DEFINITION,
  COMPACT,
  RESTART_API_SERVER,
  RESTART_ETCD,
  LOSE_QUORUM;

  /** Returns whether no error tells Plimsoll of it. */
  boolean isSilent() {
    return this == STALL_API_SERVER || this == STALL_ETCD;
  }

  /** Begins the fault, and returns what ends it. */
  Runnable begin(FaultyCluster cluster) {
    return switch (this) {
      case CUT_API_SERVER -> between(cluster.toApi::cut, cluster.toApi::restore);
      case STALL_API_SERVER -> between(cluster.toApi::stall, cluster.toApi::restore);
      case CUT_ETCD -> between(cluster.toEtcd::cut, cluster.toEtcd::restore);
      case STALL_ETCD -> between(cluster.toEtcd::stall, cluster.toEtcd::restore);
      case EXPIRE_TOKEN ->
          between(
              () -> cluster.issueToken(Duration.ofHours(-1)),
              () -> cluster.issueToken(Duration.ofDays(1)));
      case REVOKE_RIGHTS -> between(cluster::revokeRights, cluster::grantRights);
      case DELETE_DEFINITION -> between(cluster::deleteWidgets, cluster::defineWidgets);
      case COMPACT -> cluster.etcd::compact;
      case RESTART_API_SERVER -> between(cluster.api::stop, cluster.api::start);
      case RESTART_ETCD ->
          between(() -> IntStream.range(0, 3).forEach(cluster.etcd::stop), cluster::startEtcd);
      case LOSE_QUORUM ->
          between(() -> IntStream.range(1, 3).forEach(cluster.etcd::stop), cluster::startEtcd);
    };
  }

  private static Runnable between(Runnable begin, Runnable end) {
    begin.run();
    return end;
  }
}

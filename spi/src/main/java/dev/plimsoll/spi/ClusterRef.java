package dev.plimsoll.spi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which cluster a source reads, and how a printed command reaches that same cluster. It is shown to
 * whoever sees a result, so it holds no credential. Immutable.
 *
 * <pre>{@code
 * ClusterRef.ofApiServer("https://prod.example:6443")
 *     .withContext("prod", "kubectl --context=prod --server=https://prod.example:6443");
 * }</pre>
 */
public final class ClusterRef {
  /** The cluster of a source that does not say. */
  public static final ClusterRef UNKNOWN = new ClusterRef(Way.UNKNOWN, null, null, null, null);

  /** The cluster of a source that never changes, such as a backup or a dump. */
  public static final ClusterRef RECORDED = new ClusterRef(Way.RECORDING, null, null, null, null);

  private enum Way {
    API_SERVER,
    STORE,
    RECORDING,
    UNKNOWN
  }

  private final Way way;
  private final @Nullable String server;
  private final @Nullable String context;
  private final @Nullable String kubectl;
  private final @Nullable String etcdctl;

  private ClusterRef(
      Way way,
      @Nullable String server,
      @Nullable String context,
      @Nullable String kubectl,
      @Nullable String etcdctl) {
    this.way = way;
    this.server = server;
    this.context = context;
    this.kubectl = kubectl;
    this.etcdctl = etcdctl;
  }

  /** Returns the cluster whose API server has this URL. A user and password in it are dropped. */
  public static ClusterRef ofApiServer(String url) {
    return new ClusterRef(Way.API_SERVER, withoutUser(url), null, null, null);
  }

  /** Returns the cluster whose key-value store is read at this URL. */
  public static ClusterRef ofStore(String url) {
    return new ClusterRef(Way.STORE, withoutUser(url), null, null, null);
  }

  private static String withoutUser(String url) {
    return url.replaceFirst("//[^/]*@", "//");
  }

  /** Returns a copy with a kubeconfig's context, and the shell text that aims kubectl at it. */
  public ClusterRef withContext(String name, String aimedKubectl) {
    return new ClusterRef(way, server, requireNonNull(name), requireNonNull(aimedKubectl), etcdctl);
  }

  /** Returns a copy with the shell text that aims etcdctl at its store. */
  public ClusterRef withEtcdctl(String aimedEtcdctl) {
    return new ClusterRef(way, server, context, kubectl, requireNonNull(aimedEtcdctl));
  }

  /** Returns the name of the kubeconfig's context, if one was used. */
  public Optional<String> context() {
    return Optional.ofNullable(context);
  }

  /** Returns the URL of the API server, or else of the store. */
  public Optional<String> server() {
    return Optional.ofNullable(server);
  }

  /** Returns the start of a kubectl command that reaches this cluster and no other, if any can. */
  public Optional<String> kubectl() {
    return Optional.ofNullable(kubectl);
  }

  /** Returns the start of an etcdctl command that reaches its store and no other, if any can. */
  public Optional<String> etcdctl() {
    return Optional.ofNullable(etcdctl);
  }

  /** Returns whether it is read through its API server, which sees all of its stores. */
  public boolean isApiServer() {
    return way == Way.API_SERVER;
  }

  /** Returns whether it is read from a recording, which never changes. */
  public boolean isRecorded() {
    return way == Way.RECORDING;
  }
}

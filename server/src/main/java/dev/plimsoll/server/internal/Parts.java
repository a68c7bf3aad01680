package dev.plimsoll.server.internal;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.node.NodeOrder;
import dev.plimsoll.reports.internal.node.NodesResult;
import dev.plimsoll.reports.internal.vpa.AuditResult;
import dev.plimsoll.server.PlimsollServer.Part;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A Plimsoll, and how far each part that is served from it has come. Thread-safe. */
public final class Parts implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Parts.class.getName());

  /** What Falco's plugin asks for, and its chart may list. Other kinds start when asked for. */
  private static final Set<String> USUAL_KINDS =
      Set.of(
          "Pod",
          "Namespace",
          "Deployment",
          "ReplicaSet",
          "DaemonSet",
          "ReplicationController",
          "Service");

  private final Plimsoll plimsoll;
  private final boolean chosen;
  private final Set<Part> served = EnumSet.noneOf(Part.class);

  /** Why each part that has yet to be read for the first time has not been. */
  private final Map<Part, Reason> waiting = new ConcurrentHashMap<>();

  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(Part.values().length + 1, daemons("plimsoll-parts"));
  private final Paced<NodesResult> nodes =
      new Paced<>(
          () -> NodesResult.of(everything(), Optional.empty(), NodeOrder.BY_NAME, false),
          this::sources);
  private final Paced<AuditResult> audit =
      new Paced<>(() -> AuditResult.of(everything(), List.of()), this::sources);
  private @Nullable WriteRates rates;

  private Parts(Plimsoll plimsoll, boolean chosen) {
    this.plimsoll = plimsoll;
    this.chosen = chosen;
  }

  public static ThreadFactory daemons(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build();
  }

  /** With no part chosen, one that has no source is left out; a chosen one is an error. */
  public static Parts start(Plimsoll.Builder sources, Set<Part> chosen) {
    Set<Part> wanted = chosen.isEmpty() ? EnumSet.allOf(Part.class) : chosen;
    wanted.forEach(part -> questions(part).forEach(sources::expect));
    if (!wanted.contains(Part.STORAGE)) {
      sources.set("storage.provider", "none");
    }
    Parts parts = new Parts(sources.startInBackground(), !chosen.isEmpty());
    try {
      wanted.forEach(parts::begin);
      if (parts.served.isEmpty()) {
        throw new PlimsollException(
            INVALID_SETTINGS,
            "there is nothing to serve; give an etcd (--endpoints), a cluster (--kubeconfig), or"
                + " both");
      }
      return parts;
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  private static List<Class<? extends Question<?>>> questions(Part part) {
    return switch (part) {
      case BROKER -> List.of(RelationOf.class);
      case STORAGE -> List.of();
      case NODES -> List.of(NodeSummaryOf.class, UsageOf.class, ReplicasOf.class);
      case VPA -> List.of(ExplanationOf.class, AuditOf.class, ReplicasOf.class, PodsOf.class);
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Sampling ends with the threads.
  private void begin(Part part) {
    try {
      if (part == Part.STORAGE) {
        rates = new WriteRates(plimsoll.storage());
        threads.scheduleWithFixedDelay(rates::sample, 2, 2, SECONDS);
      } else {
        plimsoll.listers();
      }
    } catch (PlimsollException e) {
      if (chosen) {
        throw e;
      }
      return;
    }
    served.add(part);
    waiting.put(part, new Reason(Reason.UNAVAILABLE, "the first read is under way", ""));
    threads.execute(() -> warmUp(part));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A retry reports through `waiting`.
  private void warmUp(Part part) {
    try {
      switch (part) {
        case BROKER -> plimsoll.feed().prepare(USUAL_KINDS);
        case STORAGE -> plimsoll.storage().awaitPicture(ChronoUnit.FOREVER.getDuration());
        case NODES -> nodes.get();
        case VPA -> audit.get();
      }
      waiting.remove(part);
    } catch (PlimsollException e) {
      if (!threads.isShutdown()) {
        if (!Reason.of(e).equals(waiting.put(part, Reason.of(e)))) {
          LOG.log(Level.WARNING, nameOf(part) + " is not served yet: " + e.getMessage());
        }
        threads.schedule(() -> warmUp(part), 1, SECONDS);
      }
    }
  }

  public static String nameOf(Part part) {
    return part.name().toLowerCase(Locale.ROOT);
  }

  public Plimsoll plimsoll() {
    return plimsoll;
  }

  public boolean serves(Part part) {
    return served.contains(part);
  }

  public boolean isReady(Part part) {
    return serves(part) && !waiting.containsKey(part);
  }

  /** Throws unless the part can answer. */
  public void require(Part part) {
    Reason why =
        serves(part)
            ? waiting.get(part)
            : new Reason(Reason.UNAVAILABLE, "this server does not serve " + nameOf(part), "");
    if (why != null) {
      throw why.toFailure();
    }
  }

  /** Returns what readiness waits for. A part that nobody chose and the source denies is let go. */
  public List<String> obstacles() {
    Map<Part, Reason> now = new TreeMap<>(waiting);
    boolean lenient = !chosen && now.size() < served.size();
    return now.entrySet().stream()
        .filter(entry -> !(lenient && entry.getValue().code().equals(Reason.DENIED)))
        .map(entry -> nameOf(entry.getKey()))
        .toList();
  }

  public List<SourceStatus> sources() {
    List<SourceStatus> sources = new ArrayList<>();
    if (serves(Part.STORAGE)) {
      sources.add(plimsoll.storage().status());
    }
    if (!served.equals(Set.of(Part.STORAGE))) {
      sources.addAll(plimsoll.listers().statuses());
    }
    return sources;
  }

  public Cluster everything() {
    return new Cluster(plimsoll, LabelSelector.EVERYTHING, false);
  }

  public NodesResult nodes() {
    return nodes.get();
  }

  public AuditResult audit() {
    return audit.get();
  }

  public WriteRates rates() {
    return requireNonNull(rates);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    plimsoll.close();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(5))) {
      LOG.log(Level.DEBUG, "a part's first read has yet to stop");
    }
  }
}

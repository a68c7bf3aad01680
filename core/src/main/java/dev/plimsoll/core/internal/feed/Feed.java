package dev.plimsoll.core.internal.feed;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.feed.Metadata;
import dev.plimsoll.spi.feed.PodRelation;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.toolkit.DaemonThreads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/*
 * Listeners only mark pods as dirty. One thread of the feed's own then works out each
 * such pod's relations afresh, from the listers as they are by then. So the order in which types
 * report does not matter, a burst merges, and the dirty set never outgrows the pods.
 */
public final class Feed implements MetadataFeed, AutoCloseable {
  private static final Logger LOG = System.getLogger(Feed.class.getName());
  private static final ResourceKind POD = ResourceKind.of("", "Pod");

  private static final Projection FIELDS = Metadata.FIELDS.and(Projection.of("spec.nodeName"));

  private final ResolverContext context;
  private final Function<ResourceKind, Projection> declared;
  private final AtomicBoolean allDirty = new AtomicBoolean();
  private final Relatedness related = new Relatedness();
  private final Set<PodAt> dirty = ConcurrentHashMap.newKeySet();
  private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

  /** Agents all ask for the same kinds. */
  private final Interner<Set<String>> selections = Interners.newWeakInterner();

  private final AtomicInteger subscribers = new AtomicInteger();
  private final Map<String, PodRelation> relations = new ConcurrentHashMap<>();
  private final ThreadPoolExecutor thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          SECONDS,
          new LinkedBlockingQueue<>(),
          DaemonThreads.named("feed"),
          new ThreadPoolExecutor.DiscardPolicy());
  private volatile @Nullable Lister pods;

  /**
   * Creates a feed that has not started.
   *
   * @param declared gives all that has been declared of a type. A relation declares what it reads
   *     of a pod with a lister of its own, but is handed the pod by the feed
   */
  public Feed(ResolverContext context, Function<ResourceKind, Projection> declared) {
    this.context = context;
    this.declared = declared;
  }

  @Override
  public void prepare(Set<String> kinds) {
    Map<String, PodRelation> fresh = new HashMap<>();
    for (String kind : kinds) {
      Resolution<PodRelation> answer =
          relations.containsKey(kind) ? Resolution.pass() : context.resolve(new RelationOf(kind));
      answer.answer().ifPresent(relation -> fresh.put(kind, relation));
      for (Reason reason : answer.reasons()) {
        if (reason.code().equals(Reason.PLUGIN_FAILED)) {
          // Every plugin is asked about every kind, so one that is broken must not end the feed.
          Level level = warnedOf.add(reason.message()) ? Level.WARNING : Level.DEBUG;
          LOG.log(level, "the metadata feed may lack some kinds", reason.toFailure());
        } else if (reason.isFailure() && !reason.code().equals(Reason.UNANSWERED)) {
          throw reason.toFailure();
        }
      }
    }
    if (pods == null || !fresh.isEmpty()) {
      Lister lister = podsAsDeclared();
      // Waits with no lock held, so that one kind that is slow holds up only those who want it.
      Stream.concat(
              Stream.of(lister),
              fresh.values().stream()
                  .flatMap(relation -> relation.inputs().stream())
                  .map(PodRelation.Input::lister))
          .map(Lister::start)
          .toList()
          .forEach(Lister::all);
      activate(fresh);
    }
  }

  private Lister podsAsDeclared() {
    return context.listers().lister(POD, FIELDS.and(declared.apply(POD)));
  }

  /** The listeners end with the listers, which are closed with the feed. */
  private synchronized void activate(Map<String, PodRelation> fresh) {
    // Made under the lock, so that each has all the fields of the one that it replaces.
    Lister lister = podsAsDeclared();
    boolean first = pods == null;
    pods = lister;
    if (first) {
      lister.listen(marking(List::of, (before, after) -> true));
    }
    fresh.keySet().removeAll(relations.keySet());
    fresh
        .values()
        .forEach(
            relation ->
                relation
                    .inputs()
                    .forEach(
                        input ->
                            input
                                .lister()
                                .listen(marking(object -> podsOf(input, object), input::matters))));
    relations.putAll(fresh);
    if (!fresh.isEmpty()) {
      markAll();
    }
  }

  /** An input's own pods may lack the node. One that is gone is marked by the pods' listener. */
  private List<KubeObject> podsOf(PodRelation.Input input, KubeObject object) {
    return input.podsOf(object).stream().flatMap(pod -> current(pod).stream()).toList();
  }

  private void markAll() {
    if (!allDirty.getAndSet(true)) {
      thread.execute(
          () -> {
            allDirty.set(false);
            related.pods().stream().filter(at -> find(at).isEmpty()).forEach(this::refresh);
            related.nodes().forEach(this::refreshNode);
          });
    }
  }

  @Override
  public Subscriber subscribe(String node, Set<String> kinds, Runnable onReady) {
    prepare(kinds);
    if (subscribers.incrementAndGet() > context.settings().get(CoreSettings.MOST_SUBSCRIBERS)) {
      subscribers.decrementAndGet();
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "there are as many subscribers as " + CoreSettings.MOST_SUBSCRIBERS + " allows");
    }
    Mailbox mailbox =
        new Mailbox(
            node,
            selections.intern(Set.copyOf(kinds)),
            onReady,
            leaving -> {
              subscribers.decrementAndGet();
              thread.execute(() -> related.leave(leaving));
            });
    thread.execute(
        () -> {
          if (related.join(mailbox)) {
            refreshNode(node);
          }
        });
    return mailbox;
  }

  @Override
  public int subscribers() {
    return subscribers.get();
  }

  private Lister.Listener marking(
      Function<KubeObject, Collection<KubeObject>> podsOf,
      BiPredicate<KubeObject, KubeObject> matters) {
    return new Lister.Listener() {
      @Override
      public void created(KubeObject object) {
        mark(object);
      }

      @Override
      public void updated(KubeObject before, KubeObject after) {
        if (matters.test(before, after)) {
          mark(before);
          mark(after);
        }
      }

      @Override
      public void deleted(KubeObject object) {
        mark(object);
      }

      /** A pod may have been worked out from a state that will now never be heard of. */
      @Override
      public void fellBehind() {
        markAll();
      }

      private void mark(KubeObject object) {
        if (!related.nodes().isEmpty()) {
          List<PodAt> marked = new ArrayList<>();
          for (PodAt at : podsOf.apply(object).stream().map(PodAt::of).toList()) {
            if (related.nodes().contains(at.node()) && dirty.add(at)) {
              marked.add(at);
            }
          }
          if (!marked.isEmpty()) {
            thread.execute(() -> clean(marked));
          }
        }
      }
    };
  }

  private void clean(List<PodAt> marked) {
    // The pods are unmarked first, so that a change during the work marks them again.
    marked.forEach(dirty::remove);
    marked.forEach(this::refresh);
  }

  /** Unscheduled pods are indexed under the empty node name, and no subscriber gets them. */
  private void refreshNode(String node) {
    requireNonNull(pods).by(Index.NODE, node).stream().map(PodAt::of).forEach(this::refresh);
  }

  private void refresh(PodAt at) {
    List<Metadata> objects = new ArrayList<>();
    Optional<KubeObject> found = find(at);
    found.ifPresent(pod -> relations.values().forEach(kind -> objects.addAll(kind.relatedTo(pod))));
    objects.removeIf(object -> object.ref().uid().isEmpty());
    related.set(new PodAt(at.node(), found.orElse(at.pod())), objects);
  }

  private Optional<KubeObject> find(PodAt at) {
    return current(at.pod())
        .filter(pod -> !at.node().isEmpty() && PodAt.of(pod).node().equals(at.node()));
  }

  private Optional<KubeObject> current(KubeObject pod) {
    try {
      return requireNonNull(pods).get(pod.namespace(), pod.name());
    } catch (PlimsollException e) {
      // A look-up can fail only if the pod is missing, since only then is the source asked.
      LOG.log(Level.DEBUG, "taking " + pod + " to be gone", e);
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    try {
      if (!thread.awaitTermination(5, SECONDS)) {
        LOG.log(Level.WARNING, "a subscriber's callback ignores interruption, and is left running");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

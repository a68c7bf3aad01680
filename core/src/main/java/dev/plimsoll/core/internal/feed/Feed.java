package dev.plimsoll.core.internal.feed;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.internal.feed.Relatedness.PodAt;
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
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
 * The listers' threads only mark pods as dirty. One thread of the feed's own then works out each
 * such pod's relations afresh, from the listers as they are by then. So the order in which types
 * report does not matter, a burst merges, and the dirty set never outgrows the pods.
 */
public final class Feed implements MetadataFeed, AutoCloseable {
  private static final Logger LOG = System.getLogger(Feed.class.getName());
  private static final ResourceKind POD = ResourceKind.of("", "Pod");

  private final ResolverContext context;
  private final Relatedness related = new Relatedness();
  private final Set<PodAt> dirty = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean draining = new AtomicBoolean();
  private final AtomicInteger subscribers = new AtomicInteger();
  private final Map<String, PodRelation> relations = new ConcurrentHashMap<>();
  private final ThreadPoolExecutor thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          SECONDS,
          new LinkedBlockingQueue<>(),
          task -> {
            Thread made = new Thread(task, "plimsoll-feed");
            made.setDaemon(true);
            return made;
          },
          new ThreadPoolExecutor.DiscardPolicy());
  private volatile @Nullable Lister pods;

  public Feed(ResolverContext context) {
    this.context = context;
  }

  @Override
  public void prepare(Set<String> kinds) {
    Map<String, PodRelation> fresh = new HashMap<>();
    for (String kind : kinds) {
      Resolution<PodRelation> answer =
          relations.containsKey(kind) ? Resolution.pass() : context.resolve(new RelationOf(kind));
      answer.answer().ifPresent(relation -> fresh.put(kind, relation));
      answer.reasons().stream()
          .filter(reason -> reason.isFailure() && !reason.code().equals(Reason.UNANSWERED))
          .forEach(
              reason -> {
                throw reason.toFailure();
              });
    }
    if (pods == null || !fresh.isEmpty()) {
      Lister lister = context.listers().lister(POD, Projection.of("spec.nodeName"));
      // Waits with no lock held, so that one kind that is slow holds up only those who want it.
      Stream.concat(
              Stream.of(lister),
              fresh.values().stream()
                  .flatMap(relation -> relation.inputs().stream())
                  .map(PodRelation.Input::lister))
          .map(Lister::start)
          .toList()
          .forEach(Lister::all);
      activate(lister, fresh);
    }
  }

  /** The listeners end with the listers, which are closed with the feed. */
  private synchronized void activate(Lister lister, Map<String, PodRelation> fresh) {
    if (pods == null) {
      pods = lister;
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
                        input -> input.lister().listen(marking(input::podsOf, input::matters))));
    relations.putAll(fresh);
    if (!fresh.isEmpty()) {
      thread.execute(() -> related.nodes().forEach(this::refreshNode));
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
            Set.copyOf(kinds),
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

      private void mark(KubeObject object) {
        if (!related.nodes().isEmpty()) {
          podsOf.apply(object).stream()
              .map(Feed::placeOf)
              .filter(pod -> related.nodes().contains(pod.node()))
              .forEach(dirty::add);
          if (!dirty.isEmpty() && !draining.getAndSet(true)) {
            thread.execute(Feed.this::drain);
          }
        }
      }
    };
  }

  private void drain() {
    draining.set(false);
    for (PodAt pod : List.copyOf(dirty)) {
      // Removed first, so that a change made while it is worked out marks it again.
      dirty.remove(pod);
      refresh(pod);
    }
  }

  /** Pods that are on no node are under the empty name, and are nobody's. */
  private void refreshNode(String node) {
    requireNonNull(pods).by(Index.NODE, node).stream().map(Feed::placeOf).forEach(this::refresh);
  }

  private void refresh(PodAt at) {
    List<Metadata> objects = new ArrayList<>();
    requireNonNull(pods)
        .get(at.namespace(), at.name())
        .filter(pod -> !at.node().isEmpty() && placeOf(pod).equals(at))
        .ifPresent(
            pod ->
                relations.forEach(
                    (kind, relation) -> {
                      try {
                        relation.relatedTo(pod).stream()
                            .filter(object -> !object.ref().uid().isEmpty())
                            .forEach(objects::add);
                      } catch (RuntimeException | LinkageError e) {
                        LOG.log(
                            Level.WARNING, "cannot tell which " + kind + " relates to " + pod, e);
                      }
                    }));
    related.set(at, objects);
  }

  private static PodAt placeOf(KubeObject pod) {
    return new PodAt(pod.field("spec.nodeName").scalar().orElse(""), pod.namespace(), pod.name());
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}

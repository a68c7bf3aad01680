package dev.plimsoll.k8s.nodes.internal.feed;

import static java.util.stream.Collectors.toUnmodifiableList;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.workload.PodsResolver;
import dev.plimsoll.spi.feed.Metadata;
import dev.plimsoll.spi.feed.PodRelation;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.toolkit.Memo;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The built-in kinds of the metadata feed. */
public final class Relations implements Resolver<RelationOf, PodRelation> {
  private static final ResourceKind NAMESPACE = ResourceKind.of("", "Namespace");
  private static final ResourceKind SERVICE = ResourceKind.of("", "Service");
  private static final String SELECTOR = "spec.selector";
  private static final String POD_IP = "status.podIP";

  /** For each workload, the kinds from a pod's controller up to it. */
  private static final List<List<ResourceKind>> CHAINS =
      List.of(
          List.of(Kinds.REPLICA_SET),
          List.of(Kinds.REPLICA_SET, Kinds.DEPLOYMENT),
          List.of(Kinds.DAEMON_SET),
          List.of(Kinds.REPLICATION_CONTROLLER),
          List.of(Kinds.STATEFUL_SET),
          List.of(Kinds.JOB),
          List.of(Kinds.JOB, Kinds.CRON_JOB));

  /** A Service is under the first label that it selects by, so a pod finds it by its own. */
  private static final Index<List<String>> BY_SELECTED_LABEL =
      service ->
          service.field(SELECTOR).textMembers().entrySet().stream()
              .limit(1)
              .map(label -> List.of(service.namespace(), label.getKey(), label.getValue()))
              .toList();

  private record Relation(Function<KubeObject, Stream<Metadata>> find, List<Input> inputs)
      implements PodRelation {
    @Override
    public List<Metadata> relatedTo(KubeObject pod) {
      return find.apply(pod).toList();
    }
  }

  private record Source(Lister lister, Function<KubeObject, List<KubeObject>> pods)
      implements PodRelation.Input {
    @Override
    public Collection<KubeObject> podsOf(KubeObject object) {
      return pods.apply(object);
    }

    /** Others may keep an object's status, which changes far more often. */
    @Override
    public boolean matters(KubeObject before, KubeObject after) {
      return !Metadata.of(before).equals(Metadata.of(after))
          || !before.owners().equals(after.owners())
          || (after.ref().kind().equals(SERVICE.kind())
              && !before.field(SELECTOR).json().equals(after.field(SELECTOR).json()));
    }
  }

  private final AnyKind objects;
  private final Lister pods;

  /** All the pods of a namespace refer to it, and can do so with one list. */
  private final Memo<List<String>, List<String>> recentUids = new Memo<>(4096);

  private final Map<String, PodRelation> byKind = new HashMap<>();

  public Relations(ResolverContext context) {
    pods =
        context
            .listers()
            .lister(Kinds.POD, Metadata.FIELDS.and(Projection.of("spec.nodeName", POD_IP)));
    objects =
        new AnyKind(
            context.listers(),
            kind ->
                kind.equals(SERVICE)
                    ? Metadata.FIELDS.and(Projection.of(SELECTOR))
                    : Metadata.FIELDS);
    Source namespaces =
        new Source(
            objects.lister(NAMESPACE),
            namespace ->
                context.listers().namespace().orElse(namespace.name()).equals(namespace.name())
                    ? pods.inNamespace(namespace.name())
                    : List.of());
    Source services =
        new Source(
            objects.lister(SERVICE),
            service -> PodsResolver.select(pods, service.namespace(), selectorOf(service)));

    byKind.put(
        Kinds.POD.kind(),
        new Relation(
            pod -> Stream.of(describe(pod)),
            List.of(namespaces, services, owning(List.of(Kinds.REPLICA_SET)))));
    byKind.put(
        NAMESPACE.kind(),
        new Relation(pod -> namespaceOf(pod).map(Metadata::of), List.of(namespaces)));
    // As in k8s-metacollector, a Service is sent only once the pod has an address.
    byKind.put(
        SERVICE.kind(),
        new Relation(
            pod -> servicesOf(pod).filter(any -> pod.field(POD_IP).isPresent()).map(Metadata::of),
            List.of(services)));
    for (List<ResourceKind> chain : CHAINS) {
      byKind.put(
          chain.get(chain.size() - 1).kind(),
          new Relation(
              pod -> climb(pod, chain).stream().map(Metadata::of),
              IntStream.rangeClosed(1, chain.size())
                  .<PodRelation.Input>mapToObj(length -> owning(chain.subList(0, length)))
                  .toList()));
    }
  }

  @Override
  public Resolution<PodRelation> resolve(RelationOf question) {
    return Optional.ofNullable(byKind.get(question.kind()))
        .map(Resolution::of)
        .orElseGet(Resolution::pass);
  }

  private Metadata describe(KubeObject pod) {
    Map<String, List<String>> references = new HashMap<>();
    Stream.of(
            pod.controller(),
            climb(pod, List.of(Kinds.REPLICA_SET)).flatMap(KubeObject::controller))
        .flatMap(Optional::stream)
        .forEach(owner -> references.put(owner.kind(), List.of(owner.uid())));
    references.put(NAMESPACE.kind(), recentUids.get(uidsOf(namespaceOf(pod)), first -> first));
    references.put(SERVICE.kind(), uidsOf(servicesOf(pod)));
    return Metadata.of(pod).withStatusFrom(Relations::statusOf).withReferences(references);
  }

  private static Map<String, String> statusOf(KubeObject pod) {
    return pod.field(POD_IP).scalar().map(ip -> Map.of("podIP", ip)).orElse(Map.of());
  }

  private static List<String> uidsOf(Stream<KubeObject> objects) {
    return objects.map(object -> object.ref().uid()).sorted().collect(toUnmodifiableList());
  }

  private Stream<KubeObject> namespaceOf(KubeObject pod) {
    return objects.lister(NAMESPACE).get("", pod.namespace()).stream();
  }

  private Stream<KubeObject> servicesOf(KubeObject pod) {
    return pod.labels().entrySet().stream()
        .flatMap(
            label ->
                objects
                    .lister(SERVICE)
                    .by(
                        BY_SELECTED_LABEL,
                        List.of(pod.namespace(), label.getKey(), label.getValue()))
                    .stream())
        .filter(
            service ->
                pod.labels()
                    .entrySet()
                    .containsAll(service.field(SELECTOR).textMembers().entrySet()));
  }

  private static LabelSelector selectorOf(KubeObject service) {
    return LabelSelector.from(service.field(SELECTOR));
  }

  private Optional<KubeObject> climb(KubeObject pod, List<ResourceKind> chain) {
    Optional<KubeObject> at = Optional.of(pod);
    for (ResourceKind kind : chain) {
      at =
          at.flatMap(KubeObject::controller)
              .filter(owner -> owner.resourceKind().anyVersion().equals(kind))
              .flatMap(objects::get);
    }
    return at;
  }

  /** The last kind of a chain, whose pods are found by going down it. */
  private Source owning(List<ResourceKind> chain) {
    return new Source(
        objects.lister(chain.get(chain.size() - 1)),
        owner -> {
          List<KubeObject> parents =
              chain.size() == 1
                  ? List.of(owner)
                  : objects.lister(chain.get(0)).by(Index.OWNER_UID, owner.ref().uid());
          return parents.stream()
              .flatMap(parent -> pods.by(Index.OWNER_UID, parent.ref().uid()).stream())
              .toList();
        });
  }
}

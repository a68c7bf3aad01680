package dev.plimsoll.k8s.model.workload;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Works out from the cache what a workload's scale subresource would say. */
public final class ReplicasResolver implements Resolver<ReplicasOf, Replicas> {
  /** The built-in kinds that have the subresource, and the fields that it shows. */
  public static final Set<ResourceKind> BUILT_IN =
      Set.of(Kinds.DEPLOYMENT, Kinds.REPLICA_SET, Kinds.STATEFUL_SET, Kinds.REPLICATION_CONTROLLER);

  public static final Projection BUILT_IN_FIELDS = ScalePaths.BUILT_IN.fields();

  /** OpenShift's own API server has this kind, so it has a Deployment's scale but no CRD. */
  public static final ResourceKind DEPLOYMENT_CONFIG =
      ResourceKind.of("apps.openshift.io", "DeploymentConfig");

  private record Shape(ResourceKind kind, ScalePaths paths) {}

  private final Listers listers;
  private final AnyKind objects;
  private final Lister definitions;
  private final Map<Shape, Lister> custom = new ConcurrentHashMap<>();

  /** Returns the host's one instance, which VPA's rules also ask, whatever plugins override. */
  public static ReplicasResolver shared(ResolverContext context) {
    return context.shared(ReplicasResolver.class, ReplicasResolver::new);
  }

  private ReplicasResolver(ResolverContext context) {
    listers = context.listers();
    objects =
        new AnyKind(listers, kind -> hasBuiltInScale(kind) ? BUILT_IN_FIELDS : Projection.NONE);
    BUILT_IN.forEach(objects::lister);
    definitions =
        listers.lister(
            Kinds.CRD,
            Projection.of(
                "spec.versions.name", "spec.versions.served", "spec.versions.subresources.scale"));
  }

  @Override
  public Resolution<Replicas> resolve(ReplicasOf question) {
    ObjectRef ref = question.workload();
    if (hasBuiltInScale(ref.resourceKind().anyVersion())) {
      return objects.with(ref, object -> ScalePaths.BUILT_IN.read(object.ref(), object::field));
    }
    Optional<ResourceType> type = listers.type(ref.resourceKind());
    if (type.isEmpty()) {
      return Resolution.none(
          Reason.NOT_FOUND, ref + " does not exist: " + ref.apiVersion() + " has no such kind");
    }
    Optional<KubeObject> definition;
    try {
      // A definition's group has a dot in it, so `apps` and `batch` need no look.
      definition =
          type.get().kind().group().contains(".")
              ? definitions.get("", type.get().name())
              : Optional.empty();
    } catch (PlimsollException e) {
      if (e.code() != PlimsollException.Code.DENIED) {
        throw e;
      }
      definition = Optional.empty();
    }
    return definition.isPresent()
        ? fromDefinition(ref, type.get(), definition.get())
        : withoutDefinition(ref, type.get());
  }

  private static boolean hasBuiltInScale(ResourceKind kind) {
    return BUILT_IN.contains(kind) || kind.equals(DEPLOYMENT_CONFIG);
  }

  private Resolution<Replicas> fromDefinition(
      ObjectRef ref, ResourceType type, KubeObject definition) {
    Optional<ScalePaths> paths =
        definition.field("spec.versions").elements().stream()
            .filter(
                version ->
                    version.get("name").text().equals(type.kind().version())
                        && version.get("served").isTrue())
            .map(version -> version.at("subresources.scale"))
            .filter(Value::isPresent)
            .map(ScalePaths::of)
            .findFirst();
    if (paths.isEmpty()) {
      return objects.with(
          ref,
          object ->
              notScalable(
                  type,
                  "Add subresources.scale to that version in CRD " + definition.name() + "."));
    }
    return custom
        .computeIfAbsent(
            new Shape(type.kind(), paths.get()),
            shape -> listers.lister(shape.kind, shape.paths.fields()))
        .get(ref)
        .map(object -> paths.get().read(object.ref(), object::field))
        .orElseGet(() -> AnyKind.notFound(ref));
  }

  /** An aggregated API has no definition, and a user of one namespace may not read them. */
  private Resolution<Replicas> withoutDefinition(ObjectRef ref, ResourceType type) {
    return objects.with(
        ref,
        object -> {
          if (type.scalable()) {
            String path =
                ApiType.path(type, Optional.of(object.namespace()))
                    + "/"
                    + ApiType.escape(object.name())
                    + "/scale";
            Value scale = listers.fetch(path, ScalePaths.OF_SCALE.fields());
            // A Scale leaves out a zero.
            return ScalePaths.OF_SCALE.read(
                object.ref(),
                field ->
                    field.equals(ScalePaths.OF_SCALE.spec()) && !scale.at(field).isPresent()
                        ? Value.of(0)
                        : scale.at(field));
          }
          boolean customInFile =
              object.origin().isPresent()
                  && type.kind().group().contains(".")
                  && !StandardTypes.hasGroup(type.kind().group());
          return customInFile
              ? Resolution.none(
                  new Reason(
                      ReplicasOf.DEFINITION_MISSING,
                      "the files have no definition of " + type.kind(),
                      "Add the output of `kubectl get crd -o yaml`."))
              : notScalable(type, "");
        });
  }

  private static Resolution<Replicas> notScalable(ResourceType type, String fix) {
    return Resolution.none(
        new Reason(
            ReplicasOf.NOT_SCALABLE,
            type.kind().kind() + " in " + type.kind().apiVersion() + " has no scale subresource",
            fix));
  }
}

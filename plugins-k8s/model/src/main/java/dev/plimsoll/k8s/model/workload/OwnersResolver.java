package dev.plimsoll.k8s.model.workload;

import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.toolkit.OwnerWalk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows owner references by group, kind, name and UID, on metadata alone. */
public final class OwnersResolver implements Resolver<OwnersOf, List<ObjectRef>> {
  private final AnyKind objects;

  public OwnersResolver(ResolverContext context) {
    objects = new AnyKind(context.listers(), kind -> Projection.NONE);
  }

  @Override
  public Resolution<List<ObjectRef>> resolve(OwnersOf question) {
    return objects.with(question.object(), this::chainFrom);
  }

  private Resolution<List<ObjectRef>> chainFrom(KubeObject start) {
    List<Reason> reasons = new ArrayList<>();
    OwnerWalk<KubeObject> walk =
        OwnerWalk.from(start, object -> ownerOf(object, reasons), KubeObject::ref);
    walk.again().ifPresent(owner -> reasons.add(cycle(owner.ref())));
    return Resolution.of(walk.owners().stream().map(KubeObject::ref).toList()).withReasons(reasons);
  }

  private Optional<KubeObject> ownerOf(KubeObject object, List<Reason> reasons) {
    object.defect().ifPresent(defect -> reasons.add(Reason.malformed(object, defect)));
    for (ObjectRef ref :
        object
            .controller()
            .map(List::of)
            .orElseGet(() -> object.owners().stream().map(Owner::ref).toList())) {
      try {
        Optional<KubeObject> named =
            objects.lister(ref.resourceKind()).get(ref.namespace(), ref.name());
        if (named.isPresent() && ref.admitsUid(named.get().ref().uid())) {
          return named;
        }
        reasons.add(missing(object.ref(), ref, named.isPresent()));
      } catch (PlimsollException e) {
        reasons.add(
            new Reason(
                Reason.of(e).code(), "the next owner is " + ref + ", but " + e.getMessage(), ""));
      }
    }
    return Optional.empty();
  }

  public static Reason missing(ObjectRef dependent, ObjectRef owner, boolean replaced) {
    return new Reason(
        OwnersOf.OWNER_MISSING,
        dependent
            + " is owned by "
            + owner
            + (replaced
                ? ", which has been replaced by one with another UID"
                : ", which does not exist"),
        "Wait for the garbage collector, or remove the reference; in a dump, include that kind.");
  }

  public static Reason cycle(ObjectRef again) {
    return new Reason(
        OwnersOf.OWNER_CYCLE,
        "the owners of " + again + " lead back to it",
        "Remove the ownerReference that closes the loop.");
  }
}

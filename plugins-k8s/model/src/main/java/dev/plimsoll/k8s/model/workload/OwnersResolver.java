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
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
    Set<ObjectRef> chain = new LinkedHashSet<>(Set.of(start.ref()));
    List<Reason> reasons = new ArrayList<>();
    for (Optional<KubeObject> next = ownerOf(start, reasons);
        next.isPresent();
        next = ownerOf(next.get(), reasons)) {
      if (!chain.add(next.get().ref())) {
        reasons.add(cycle(next.get().ref()));
        break;
      }
    }
    return Resolution.of(chain.stream().skip(1).toList()).withReasons(reasons);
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

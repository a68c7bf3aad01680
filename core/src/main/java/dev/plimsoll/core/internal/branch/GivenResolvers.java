package dev.plimsoll.core.internal.branch;

import dev.plimsoll.core.internal.objects.GivenObjects;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.ArrayList;
import java.util.List;

/** Answers with a host's objects in place, or else says what is wrong with them. */
public final class GivenResolvers implements Resolvers {
  private final ResolverContext host;
  private final PrivateBranches branches;
  private final GivenObjects objects;
  private final List<Reason> problems = new ArrayList<>();
  private final List<ObjectRef> inNoNamespace = new ArrayList<>();

  public GivenResolvers(ResolverContext host, PrivateBranches branches, List<GivenObject> given) {
    this.host = host;
    this.branches = branches;
    List<Value> understood = new ArrayList<>(given.size());
    for (GivenObject object : given) {
      if (object.problem().isPresent()) {
        problems.add(new Reason(Reason.MALFORMED, "a given object: " + object.problem().get(), ""));
      } else {
        understood.add(object.json());
        if (object.ref().namespace().isEmpty()) {
          inNoNamespace.add(object.ref());
        }
      }
    }
    objects = new GivenObjects(understood);
    problems.addAll(objects.defects());
  }

  @Override
  public <A> Resolution<A> resolve(Question<A> question) {
    List<Reason> wrong = problems.isEmpty() ? missingNamespaces() : problems;
    return wrong.isEmpty()
        ? branches.resolve(objects, question)
        : Resolution.<A>pass().withReasons(wrong);
  }

  /** Such an object would have no owners and no autoscaler, which would look like an answer. */
  private List<Reason> missingNamespaces() {
    List<Reason> reasons = new ArrayList<>();
    try {
      for (ObjectRef ref : inNoNamespace) {
        if (host.listers()
            .type(ref.resourceKind().anyVersion())
            .filter(ResourceType::namespaced)
            .isPresent()) {
          reasons.add(
              new Reason(
                  Reason.MALFORMED,
                  ref + ": metadata.namespace is missing",
                  "Give it one with GivenObject.inNamespace."));
        }
      }
    } catch (PlimsollException e) {
      reasons.add(Reason.of(e));
    }
    return reasons;
  }
}

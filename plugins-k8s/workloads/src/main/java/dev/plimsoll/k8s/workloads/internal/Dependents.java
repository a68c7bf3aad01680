package dev.plimsoll.k8s.workloads.internal;

import static java.util.Comparator.comparing;

import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.k8s.model.report.ObjectOperand;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds what an object owns, by searching the owner references of every type that may have one. */
final class Dependents {
  /** Real chains are a few links long. This keeps a made-up one within what JSON readers take. */
  private static final int DEEPEST = 100;

  /** These groups hold readings, or a second view of objects that are in another. */
  private static final Pattern VIEWS =
      Pattern.compile("(.*\\.)?metrics\\.k8s\\.io|events\\.k8s\\.io");

  private static final ResourceKind COMPONENT_STATUS = ResourceKind.of("", "ComponentStatus");

  /** Manifests have no UIDs, so owners are looked up by name and the UID is checked afterwards. */
  private record OwnerName(ResourceKind kind, String name) {
    static OwnerName of(ObjectRef ref) {
      return new OwnerName(ref.resourceKind().anyVersion(), ref.name());
    }
  }

  /** A dependent, or the object at the root of the tree. */
  record Node(ObjectRef ref, boolean controlled, List<Node> dependents) {}

  private final Map<OwnerName, List<KubeObject>> byOwner = new HashMap<>();
  private final Set<ObjectRef> expanded = new HashSet<>();
  private final Set<ObjectRef> ancestors = new HashSet<>();
  private final Set<Reason> reasons = new LinkedHashSet<>();
  private final ReportContext context;
  private final ObjectRef root;
  private final List<Node> direct = new ArrayList<>();

  /**
   * Searches for an object's dependents.
   *
   * @param remote whether the caller is remote, and so may not have the server watch any type
   */
  static Dependents of(ObjectRef root, boolean remote, ReportContext context) {
    Dependents found = new Dependents(root, context);
    found.searchAll(remote);
    found.direct.addAll(found.below(root));
    return found;
  }

  private Dependents(ObjectRef root, ReportContext context) {
    this.root = root;
    this.context = context;
  }

  private void searchAll(boolean remote) {
    if (remote) {
      leaveOut("only pods, workloads and VPAs were searched", "Run `plimsoll owners --down`.");
    }
    context
        .listers()
        .namespace()
        .filter(only -> root.namespace().isEmpty())
        .ifPresent(only -> leaveOut("only namespace " + only + " was searched", "Add -A."));
    List<Lister> listers =
        kindsToSearch(remote).stream()
            .map(kind -> context.listers().lister(kind, Projection.NONE).start())
            .toList();
    listers.forEach(lister -> search(lister, root.namespace()));
  }

  Node tree() {
    return new Node(root, false, direct);
  }

  /** Returns why the tree may lack something. */
  List<Reason> reasons() {
    return List.copyOf(reasons);
  }

  /** An object in a namespace can own nothing outside it. */
  private List<ResourceKind> kindsToSearch(boolean remote) {
    return context.listers().types().stream()
        .filter(type -> type.namespaced() || root.namespace().isEmpty())
        .filter(
            type ->
                !remote
                    || type.scalable()
                    || ObjectOperand.REMOTE_KINDS.contains(type.kind().anyVersion()))
        .map(type -> type.kind().anyVersion())
        .filter(kind -> !VIEWS.matcher(kind.group()).matches() && !kind.equals(COMPONENT_STATUS))
        .distinct()
        .toList();
  }

  private void search(Lister lister, String namespace) {
    try {
      for (KubeObject object : namespace.isEmpty() ? lister.all() : lister.inNamespace(namespace)) {
        object.defect().ifPresent(defect -> leaveOut(Reason.malformed(object, defect)));
        object.owners().stream()
            .map(owner -> OwnerName.of(owner.ref()))
            .distinct()
            .forEach(name -> byOwner.computeIfAbsent(name, any -> new ArrayList<>()).add(object));
      }
    } catch (PlimsollException e) {
      leaveOut(Reason.of(e));
    }
  }

  /**
   * An object with several owners stands under each, but its own dependents only the first time.
   */
  private List<Node> below(ObjectRef owner) {
    if (ancestors.contains(owner)) {
      reasons.add(
          new Reason(
              OwnersOf.OWNER_CYCLE,
              "the dependents of " + owner + " lead back to it",
              "Remove the ownerReference that closes the loop."));
    }
    List<KubeObject> candidates = byOwner.getOrDefault(OwnerName.of(owner), List.of());
    if (candidates.isEmpty() || !expanded.add(owner)) {
      return List.of();
    }
    if (ancestors.size() == DEEPEST) {
      leaveOut("what " + owner + " owns is over " + DEEPEST + " levels down", "Start from it.");
      return List.of();
    }
    ancestors.add(owner);
    List<Node> nodes = new ArrayList<>();
    for (KubeObject candidate : candidates) {
      candidate.owners().stream()
          .filter(link -> pointsAt(link.ref(), owner))
          .findFirst()
          .ifPresent(
              link ->
                  nodes.add(new Node(candidate.ref(), link.controller(), below(candidate.ref()))));
    }
    ancestors.remove(owner);
    nodes.sort(
        comparing((Node node) -> node.ref.kind())
            .thenComparing(node -> node.ref.namespace())
            .thenComparing(node -> node.ref.name()));
    return nodes;
  }

  private static boolean pointsAt(ObjectRef link, ObjectRef owner) {
    return OwnerName.of(link).equals(OwnerName.of(owner))
        && link.admitsUid(owner.uid())
        && (owner.namespace().isEmpty() || owner.namespace().equals(link.namespace()));
  }

  private void leaveOut(String what, String fix) {
    leaveOut(new Reason(Reason.UNAVAILABLE, what, fix));
  }

  private void leaveOut(Reason why) {
    reasons.add(why);
    context.incomplete(why);
  }
}

package dev.plimsoll.core.internal.report;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Selection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds kinds and objects by kubectl's rules, within one run's namespace and selector. */
record UserSelection(Listers listers, Report report, Arguments arguments) implements Selection {
  @Override
  public ResourceKind kind(String text) {
    String wanted = text.toLowerCase(Locale.ROOT);
    int dot = wanted.indexOf('.');
    String name = dot < 0 ? wanted : wanted.substring(0, dot);
    String qualifier = dot < 0 ? "" : wanted.substring(dot + 1);
    ResourceKind kind =
        bestMatch(kindsCalled(name), qualifier)
            // Asking for the type by its group finds nothing new, but throws if that group's server
            // is down.
            .or(() -> listers.type(new ResourceKind(qualifier, "", name)).map(ResourceType::kind))
            .orElseThrow(
                () ->
                    notFound(
                        (listers.coverage().isExhaustive() ? "the cluster has" : "the files have")
                            + " no resource type \""
                            + text
                            + '"'));
    // Reading a kind starts a watch, which a remote caller must not do for any type, such as
    // Secrets.
    if (arguments.isRemote()
        && !report.remoteKinds().contains(kind.anyVersion())
        && !listers.type(kind).map(ResourceType::scalable).orElse(false)) {
      throw PlimsollException.invalidArgument(kind + " is not a workload");
    }
    return kind;
  }

  private List<ResourceKind> kindsCalled(String name) {
    return listers.types().stream()
        .filter(
            type ->
                type.plural().equals(name)
                    || type.kind().kind().equalsIgnoreCase(name)
                    || (!name.isEmpty() && type.aliases().contains(name)))
        .map(ResourceType::kind)
        .toList();
  }

  /** The qualifier is a version and a group, else a whole group, else the start of one. */
  private static Optional<ResourceKind> bestMatch(List<ResourceKind> kinds, String qualifier) {
    return first(kinds, kind -> qualifier.equals(kind.version() + "." + kind.group()))
        .or(
            () ->
                first(kinds, kind -> !qualifier.isEmpty() && kind.group().equals(qualifier))
                    .map(ResourceKind::anyVersion))
        .or(
            () ->
                first(kinds, kind -> kind.group().startsWith(qualifier))
                    .map(ResourceKind::anyVersion));
  }

  private static Optional<ResourceKind> first(
      List<ResourceKind> kinds, Predicate<ResourceKind> test) {
    return kinds.stream().filter(test).findFirst();
  }

  @Override
  public List<KubeObject> all(ResourceKind kind, Projection fields) {
    LabelSelector labels = labels();
    return inNamespace(kind, fields).stream()
        .filter(object -> labels.matches(object.labels()))
        .toList();
  }

  @Override
  public KubeObject named(String typeAndName) {
    int slash = typeAndName.indexOf('/');
    if (slash < 0) {
      throw notFound("name an object as TYPE/NAME, such as deployment/" + typeAndName);
    }
    return named(kind(typeAndName.substring(0, slash)), typeAndName.substring(slash + 1));
  }

  @Override
  public KubeObject named(ResourceKind kind, String name) {
    if (!labels().isEmpty()) {
      throw PlimsollException.invalidArgument("give either a name or -l, not both");
    }
    return byKey(kind, name).orElseGet(() -> search(kind, name));
  }

  /** Gets the object without reading its type, if there is only one place where it can be. */
  private Optional<KubeObject> byKey(ResourceKind kind, String name) {
    Optional<String> namespace = isNamespaced(kind) ? namespace() : Optional.of("");
    return namespace.flatMap(
        one ->
            listers
                .lister(kind, Projection.NONE)
                .get(one, name)
                .filter(object -> object.namespace().equals(one)));
  }

  private KubeObject search(ResourceKind kind, String name) {
    List<KubeObject> found =
        inNamespace(kind, Projection.NONE).stream()
            .filter(object -> object.name().equals(name))
            .toList();
    if (found.size() > 1) {
      throw notFound(
          "there is a %s \"%s\" in %d namespaces, such as %s and %s; pick one with -n"
              .formatted(
                  kind.kind(),
                  name,
                  found.size(),
                  found.get(0).namespace(),
                  found.get(1).namespace()));
    }
    if (found.isEmpty()) {
      Optional<String> namespace = namespace().filter(any -> isNamespaced(kind));
      throw notFound(
          "there is no "
              + kind.kind()
              + " \""
              + name
              + '"'
              + namespace.map(one -> " in namespace " + one).orElse(""));
    }
    return found.get(0);
  }

  private List<KubeObject> inNamespace(ResourceKind kind, Projection fields) {
    Lister lister = listers.lister(kind, fields);
    return arguments
        .find(Option.NAMESPACE)
        .filter(any -> isNamespaced(kind))
        .map(lister::inNamespace)
        .orElseGet(lister::all);
  }

  private Optional<String> namespace() {
    return arguments.find(Option.NAMESPACE).or(listers::namespace);
  }

  private LabelSelector labels() {
    return arguments.find(Option.SELECTOR).orElse(LabelSelector.EVERYTHING);
  }

  private boolean isNamespaced(ResourceKind kind) {
    return listers.type(kind).map(ResourceType::namespaced).orElse(false);
  }

  private static PlimsollException notFound(String message) {
    return new PlimsollException(PlimsollException.Code.INVALID_INPUT, message);
  }
}

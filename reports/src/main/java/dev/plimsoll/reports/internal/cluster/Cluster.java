package dev.plimsoll.reports.internal.cluster;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cluster as one command sees it.
 *
 * @param labels what {@code -l} said
 * @param offline whether it is described by files
 * @param only a namespace to keep to, where the source reads more
 */
public record Cluster(
    Plimsoll plimsoll, LabelSelector labels, boolean offline, Optional<String> only) {
  public Cluster(Plimsoll plimsoll, LabelSelector labels, boolean offline) {
    this(plimsoll, labels, offline, Optional.empty());
  }

  private Stream<KubeObject> objects(ResourceKind kind) {
    boolean narrow =
        only.isPresent() && listers().type(kind).map(ResourceType::namespaced).orElse(false);
    return (narrow ? lister(kind).inNamespace(only.get()) : lister(kind).all()).stream();
  }

  public Listers listers() {
    return plimsoll.listers();
  }

  /** Returns the lister of a type, of whose objects the command itself needs only the names. */
  public Lister lister(ResourceKind kind) {
    return listers().lister(kind, Projection.NONE);
  }

  /** Returns the objects that {@code -n} and {@code -l} leave. */
  public List<KubeObject> inScope(ResourceKind kind) {
    return objects(kind).filter(object -> labels.matches(object.labels())).toList();
  }

  /**
   * Returns the kind that kubectl would take the text for: a plural, singular, short name or kind,
   * perhaps followed by a group, or a version and a group. It has a version only if one was given.
   */
  public ResourceKind kind(String text) {
    String wanted = text.toLowerCase(Locale.ROOT);
    int dot = wanted.indexOf('.');
    String name = dot < 0 ? wanted : wanted.substring(0, dot);
    String rest = dot < 0 ? "" : wanted.substring(dot + 1);
    List<ResourceKind> named =
        listers().types().stream()
            .filter(
                type ->
                    !name.isEmpty()
                        && (type.plural().equals(name)
                            || type.kind().kind().equalsIgnoreCase(name)
                            || type.aliases().contains(name)))
            .map(ResourceType::kind)
            .toList();
    return named.stream()
        .filter(kind -> rest.equals(kind.version() + "." + kind.group()))
        .findFirst()
        .or(
            () ->
                named.stream()
                    .filter(kind -> !rest.isEmpty() && kind.group().equals(rest))
                    .findFirst()
                    .map(ResourceKind::anyVersion))
        .or(
            () ->
                named.stream()
                    .filter(kind -> kind.group().startsWith(rest))
                    .findFirst()
                    .map(ResourceKind::anyVersion))
        // This finds nothing new, but throws if the group's server is down.
        .or(() -> listers().type(new ResourceKind(rest, "", name)).map(ResourceType::kind))
        .orElseThrow(
            () ->
                new PlimsollException(
                    INVALID_INPUT,
                    (offline ? "the files have" : "the cluster has")
                        + " no resource type \""
                        + text
                        + '"'));
  }

  /** Returns the one object that {@code TYPE/NAME} names. */
  public KubeObject find(String typeAndName) {
    int slash = typeAndName.indexOf('/');
    if (slash < 0) {
      throw new PlimsollException(
          INVALID_INPUT, "name an object as TYPE/NAME, such as deployment/" + typeAndName);
    }
    return find(kind(typeAndName.substring(0, slash)), typeAndName.substring(slash + 1));
  }

  public KubeObject find(ResourceKind kind, String name) {
    if (!labels.isEmpty()) {
      throw new PlimsollException(INVALID_INPUT, "give either a name or -l, not both");
    }
    List<KubeObject> found = objects(kind).filter(object -> object.name().equals(name)).toList();
    if (found.size() > 1) {
      throw new PlimsollException(
          INVALID_INPUT,
          "there is a %s \"%s\" in %d namespaces, such as %s and %s; pick one with -n"
              .formatted(
                  kind.kind(),
                  name,
                  found.size(),
                  found.get(0).namespace(),
                  found.get(1).namespace()));
    }
    if (found.isEmpty()) {
      boolean namespaced = listers().type(kind).map(ResourceType::namespaced).orElse(false);
      throw new PlimsollException(
          INVALID_INPUT,
          "there is no "
              + kind.kind()
              + " \""
              + name
              + '"'
              + listers()
                  .namespace()
                  .filter(any -> namespaced)
                  .map(one -> " in namespace " + one)
                  .orElse(""));
    }
    return found.get(0);
  }

  /** Ends the command if the resolution has no answer because we could not look. */
  public static <A> Resolution<A> requireLooked(Resolution<A> resolution) {
    if (resolution.answer().isEmpty()) {
      resolution.reasons().stream()
          .filter(Reason::isFailure)
          .findFirst()
          .ifPresent(
              failure -> {
                throw failure.toFailure();
              });
    }
    return resolution;
  }

  /**
   * Returns the sources of an answer. One that failed is left out if the answer did without it; a
   * gap that no lister accounts for appears as a source of its own.
   *
   * @param gaps the reasons why the answer is not whole
   */
  public List<SourceStatus> sources(List<Reason> gaps) {
    List<SourceStatus> sources = new ArrayList<>(listers().statuses());
    sources.removeIf(
        source ->
            source.state() != SourceStatus.State.SYNCED
                && source.state() != SourceStatus.State.STALE
                && gaps.stream().noneMatch(gap -> gap.message().contains(source.message())));
    List<Reason> others =
        gaps.stream()
            .distinct()
            .filter(
                gap ->
                    sources.stream()
                        .noneMatch(
                            source ->
                                !source.message().isEmpty()
                                    && gap.message().contains(source.message())))
            .toList();
    if (!others.isEmpty()) {
      sources.add(
          new SourceStatus(
              "resolvers",
              others.get(0).code().equals(Reason.DENIED)
                  ? SourceStatus.State.DENIED
                  : SourceStatus.State.UNAVAILABLE,
              others.get(0).message()
                  + (others.size() > 1 ? " (and " + (others.size() - 1) + " more)" : "")));
    }
    return sources;
  }
}

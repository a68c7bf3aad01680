package dev.plimsoll.k8s.internal.files;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.internal.BuiltInTypes;
import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything in the files, read once: which types there are, and the objects of each. */
final class Dump {
  private static final int MOST_KINDS = 2_000;
  private static final Map<ResourceKind, List<String>> SHORT_NAMES =
      Map.of(AutoscalerOf.VPA, List.of("vpa"), Katalyst.VPA, List.of("kvpa"));
  private static final Pattern VERSION = Pattern.compile("v(\\d{1,9})(?:(alpha|beta)(\\d{1,9}))?");

  private final Map<ResourceKind, CompressedObjects> shelves = new LinkedHashMap<>();
  private final Map<ResourceKind, Value> schemas = new HashMap<>();
  private final Set<ResourceKind> relabelled = new HashSet<>();
  private final Map<ResourceKind, KnownType> builtIn = KnownType.index(BuiltInTypes.ALL);
  final List<KnownType> types = new ArrayList<>(BuiltInTypes.ALL);
  final Map<ResourceKind, KnownType> byKind = new HashMap<>();

  private Dump() {}

  static Dump read(List<Path> files) {
    Dump dump = new Dump();
    try {
      files.forEach(dump::readFile);
    } finally {
      dump.shelves.values().forEach(CompressedObjects::seal);
    }
    if (dump.shelves.isEmpty()) {
      throw new PlimsollException(
          INVALID_INPUT,
          "there are no objects in "
              + files.stream().limit(3).map(Dump::nameOf).collect(joining(", ")));
    }
    dump.describeTypes();
    return dump;
  }

  private static String nameOf(Path file) {
    return FileSource.isStandardInput(file) ? "standard input" : file.toString();
  }

  private void readFile(Path file) {
    String name = nameOf(file);
    try (InputStream opened =
        FileSource.isStandardInput(file) ? null : Files.newInputStream(file)) {
      ObjectReader.read(
          opened == null ? System.in : opened,
          (kind, object, line) -> add(kind, object, new Origin(name, line)));
    } catch (BadSyntax e) {
      throw new PlimsollException(INVALID_INPUT, name + ":" + e.line + ": " + e.getMessage(), e);
    } catch (UncheckedIOException e) {
      throw cannotRead(name, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw cannotRead(name, e);
    }
  }

  static PlimsollException cannotRead(String name, IOException e) {
    String why =
        e instanceof NoSuchFileException
            ? "no such file"
            : e instanceof AccessDeniedException
                ? "permission denied"
                : e instanceof CharacterCodingException ? "it is not UTF-8 text" : e.getMessage();
    return new PlimsollException(INVALID_INPUT, "cannot read " + name + ": " + why, e);
  }

  private void add(ResourceKind kind, Map<String, @Nullable Object> object, Origin origin) {
    Map<String, @Nullable Object> metadata = Defaults.members(object.get("metadata"));
    if (metadata.get("generateName") instanceof String prefix) {
      metadata.putIfAbsent("name", prefix + "(" + origin + ")");
    }
    if (!(metadata.get("name") instanceof String || metadata.get("name") instanceof Number)) {
      // Tools' own files, such as a Kustomization, have a kind but no name.
      if (!builtIn.containsKey(kind.anyVersion())
          && (!object.containsKey("spec") || kind.group().endsWith(".config.k8s.io"))) {
        return;
      }
      throw new BadSyntax(origin.line(), "this " + kind.kind() + " has no metadata.name");
    }
    if (Stream.of("namespace", "uid")
        .map(metadata::get)
        .anyMatch(field -> field instanceof Map || field instanceof List)) {
      throw new BadSyntax(
          origin.line(), "this " + kind.kind() + "'s namespace or uid is not a string");
    }
    if (shelves.size() == MOST_KINDS && !shelves.containsKey(kind.anyVersion())) {
      throw new BadSyntax(origin.line(), "there are over " + MOST_KINDS + " kinds of object");
    }
    Defaults.apply(kind.anyVersion(), object);
    shelves
        .computeIfAbsent(kind.anyVersion(), any -> new CompressedObjects())
        .add(kind, object, origin);
  }

  private void describeTypes() {
    Optional.ofNullable(shelves.get(Kinds.CRD))
        .ifPresent(
            shelf ->
                shelf.forEach(
                    Projection.ALL,
                    (crd, origin) -> {
                      try {
                        define(Value.of(crd).get("spec"));
                      } catch (MalformedException e) {
                        throw new PlimsollException(
                            INVALID_INPUT, origin + ": " + e.getMessage(), e);
                      }
                    }));
    byKind.putAll(KnownType.index(types));
    // Without a definition, the objects themselves are all that tells of a type or a version.
    shelves.forEach(
        (kind, shelf) ->
            shelf.versions.stream()
                .map(version -> new ResourceKind(kind.group(), version, kind.kind()))
                .filter(written -> !byKind.containsKey(written))
                .forEach(
                    written -> {
                      KnownType like = byKind.get(kind);
                      types.add(
                          like == null
                              ? new KnownType(
                                  written,
                                  BuiltInTypes.plural(kind.kind()),
                                  !shelf.looksClusterScoped || SHORT_NAMES.containsKey(kind),
                                  false,
                                  SHORT_NAMES.getOrDefault(kind, List.of()),
                                  true)
                              : new KnownType(
                                  written,
                                  like.plural(),
                                  like.namespaced(),
                                  like.scalable() && builtIn.containsKey(kind),
                                  like.aliases(),
                                  true));
                    }));
    byKind.putAll(KnownType.index(types));
  }

  private void define(Value spec) {
    Value names = spec.get("names");
    List<String> aliases =
        Stream.concat(Stream.of(names.get("singular")), names.get("shortNames").elements().stream())
            .map(Value::text)
            .toList();
    spec.get("versions").elements().stream()
        .filter(version -> version.get("served").isTrue())
        .sorted(comparing((Value version) -> rank(version.get("name").text())).reversed())
        .forEach(
            version -> {
              ResourceKind kind =
                  new ResourceKind(
                      spec.get("group").text(),
                      version.get("name").text(),
                      names.get("kind").text());
              schemas.put(kind, version.at("schema.openAPIV3Schema"));
              if (!spec.at("conversion.strategy").text().equals("Webhook")) {
                relabelled.add(kind.anyVersion());
              }
              types.add(
                  new KnownType(
                      kind,
                      names.get("plural").text(),
                      !spec.get("scope").text().equals("Cluster"),
                      version.at("subresources.scale").isPresent(),
                      aliases,
                      true));
            });
  }

  /** Kubernetes prefers stable to beta to alpha, and within each the higher number. */
  private static String rank(String version) {
    Matcher parts = VERSION.matcher(version);
    return parts.matches()
        ? "%-6s%9s%9s"
            .formatted(
                requireNonNullElse(parts.group(2), "stable"),
                parts.group(1),
                requireNonNullElse(parts.group(3), ""))
        : "";
  }

  /** An object is given the version asked for, as the server would, unless that takes a webhook. */
  void list(ResourceKind kind, Projection fields, Optional<String> only, ListerSink.Relist into) {
    CompressedObjects shelf = shelves.get(kind.anyVersion());
    KnownType type = byKind.get(kind);
    if (shelf == null || type == null) {
      return;
    }
    shelf.forEach(
        fields,
        (object, origin) -> {
          Map<String, @Nullable Object> metadata = Defaults.members(object.get("metadata"));
          String namespace =
              Value.of(metadata)
                  .get("namespace")
                  .scalar()
                  .filter(name -> !name.isEmpty())
                  .orElse(only.orElse("default"));
          metadata.put("namespace", type.namespaced() ? namespace : "");
          if (!type.namespaced() || only.orElse(namespace).equals(namespace)) {
            Value schema =
                schemas.get(
                    ResourceKind.parse(Value.of(object).get("apiVersion").text(), kind.kind()));
            // A version that is not served stays as it was written, for the audit to report.
            if (schema != null) {
              Defaults.applySchema(object, schema);
              if (relabelled.contains(kind.anyVersion())) {
                object.put("apiVersion", type.kind().apiVersion());
              }
            }
            into.add(Value.of(object), origin);
          }
        });
  }
}

package dev.plimsoll.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.ApiServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import tools.jackson.core.JsonParser;

/** Plimsoll as these tests assemble it, and manifests that several of them need. */
final class Hosts {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  /** The path as kubectl asks for it. Without a query, the source may answer from its last copy. */
  static final String UNCACHED_VERSION = "/version?timeout=32s";

  private Hosts() {}

  static int minorVersion(ApiServer api) {
    return Integer.parseInt(json(api.get("/version")).get("gitVersion").text().split("\\.", -1)[1]);
  }

  /**
   * Creates objects as a client that is newer than the server does, whose unknown fields are
   * dropped.
   */
  static void createLeniently(ApiServer api, String yaml) {
    api.kubectl(
        "create",
        "--validate=false",
        "-f",
        write(api.authority().resolveSibling("objects.yaml"), "---\n" + yaml).toString());
  }

  static Plimsoll.Builder live(Path kubeconfig) {
    return Plimsoll.builder().discoverPlugins().set("kubernetes.kubeconfig", kubeconfig.toString());
  }

  static Plimsoll.Builder offline(Path folder, String text) {
    return Plimsoll.builder()
        .discoverPlugins()
        .set("files.paths", write(folder.resolve("objects"), text).toString());
  }

  static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Value json(String text) {
    try (JsonParser parser = JsonTrees.parser(new ByteArrayInputStream(text.getBytes(UTF_8)))) {
      parser.nextToken();
      return Value.of(JsonTrees.read(parser, Projection.ALL));
    }
  }

  static List<String> codes(Resolution<?> resolution) {
    return resolution.reasons().stream().map(Reason::code).toList();
  }

  /** A definition in example.com; each version is given as the inside of a YAML flow mapping. */
  static String crd(String kind, String scope, String... versions) {
    return crdIn("example.com", kind, scope, versions);
  }

  static String crdIn(String group, String kind, String scope, String... versions) {
    return """
    ---
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
     metadata: {name: %1$ss.%5$s, annotations: {api-approved.kubernetes.io: unapproved}},
     spec: {group: %5$s, scope: %3$s, names: {plural: %1$ss, kind: %2$s}, versions: [%4$s]}}
    """
        .formatted(
            kind.toLowerCase(Locale.ROOT),
            kind,
            scope,
            IntStream.range(0, versions.length)
                .mapToObj(
                    i ->
                        "{"
                            + versions[i]
                            + ", served: true, storage: "
                            + (i == 0)
                            + ", schema: {openAPIV3Schema: {type: object,"
                            + " x-kubernetes-preserve-unknown-fields: true}}}")
                .collect(joining(",")),
            group);
  }

  static void define(ApiServer api, String crds) {
    api.apply(crds);
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
  }
}

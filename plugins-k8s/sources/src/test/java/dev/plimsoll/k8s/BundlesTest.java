package dev.plimsoll.k8s;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.Projection;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders, archives and tools' output. Each fixture is written here in that tool's layout. */
class BundlesTest {
  private static final Logger LOG = Logger.getLogger("dev.plimsoll.k8s.internal.files");

  /** What a reading gave: each pod as its name and its node, and the gaps. */
  private record Read(List<String> pods, List<String> gaps) {}

  @TempDir Path folder;
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final Handler handler =
      new Handler() {
        @Override
        public void publish(LogRecord entry) {
          warnings.add(relative(entry.getMessage()));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  @BeforeEach
  void hearWarnings() {
    LOG.addHandler(handler);
  }

  @AfterEach
  void stopHearing() {
    LOG.removeHandler(handler);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aVeleroBackupGivesEachObjectOnceInItsPreferredVersion(boolean zipped) throws IOException {
    Path backup =
        tree(
            zipped,
            "metadata/version",
            "1.1.0",
            "resources/pods/namespaces/shop/a.json",
            pod("a", "n1"),
            "resources/pods/v1-preferredversion/namespaces/shop/a.json",
            pod("a", "n1"),
            "resources/pods/v2beta1/namespaces/shop/a.json",
            pod("a", "other"));
    assertThat(read(backup)).isEqualTo(whole("a@n1"));
    assertThat(warnings).singleElement().asString().endsWith("/metadata/version");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSupportBundleImpliesKindsAndItsFailuresAreGaps(boolean zipped) throws IOException {
    Read read =
        read(
            tree(
                zipped,
                "b/cluster-resources/groups.json",
                "[{\"name\": \"apps\"}]",
                "b/cluster-resources/nodes-errors.json",
                "null",
                "b/cluster-resources/pods-errors.json",
                "{\"bank\": \"forbidden\"}",
                "b/cluster-resources/pods/cut.json",
                "{\"items\": [{\"meta",
                "b/cluster-resources/pods/new.json",
                "{\"items\": [" + kindless("a", "n1") + "]}",
                "b/cluster-resources/pods/old.json",
                "[" + kindless("b", "n2") + "]",
                "b/cluster-resources/pods/logs/shop/a/app.log",
                "a: b: c",
                "b/host/analysis.json",
                "not { JSON: at: all"));
    assertThat(read.pods).containsExactly("a@n1", "b@n2");
    assertThat(read.gaps)
        .hasSize(2)
        .anyMatch(gap -> gap.contains("pods-errors.json records"))
        .anyMatch(gap -> gap.contains("cut.json:1: the JSON ends too soon"));
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("groups.json", "app.log", "analysis.json");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInsightsArchiveImpliesKindsAndLacksMostPods(boolean zipped) throws IOException {
    Read read =
        read(
            tree(
                zipped,
                "conditional/namespaces/shop/pods/b/b.json",
                kindless("b", "n2"),
                "config/clusteroperator/dns.json",
                "{\"metadata\": {\"name\": \"dns\"}, \"spec\": {}}",
                "config/clusteroperator/operator.openshift.io/dns/default.json",
                "{\"apiVersion\": \"operator.openshift.io/v1\", \"kind\": \"DNS\", \"name\":"
                    + " \"default\", \"spec\": {}}",
                "config/node/n1.json",
                "{\"metadata\": {\"name\": \"n1\"}}",
                "config/pod/shop/a.json",
                kindless("a", "n1")));
    assertThat(read.pods).containsExactly("a@n1", "b@n2");
    assertThat(read.gaps).singleElement().asString().contains("holds only some pods");
    assertThat(warnings).singleElement().asString().contains("dns.json").endsWith("default.json");
  }

  @Test
  void manifestsInFoldersNamedAsInsightsNamesThemAreWhole() throws IOException {
    assertThat(read(tree(false, "config/pod/a.json", pod("a", "n1")))).isEqualTo(whole("a@n1"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMustGatherHoldsEachPodTwice(boolean zipped) throws IOException {
    Path gathered =
        tree(
            zipped,
            "must-gather.local.1/image/namespaces/shop/core/pods.yaml",
            "---\napiVersion: v1\nitems:\n- " + pod("a", "n1") + "\nkind: PodList\n",
            "must-gather.local.1/image/namespaces/shop/pods/a/a.yaml",
            "---\n" + pod("a", "n1"),
            "must-gather.local.1/._a.yaml",
            "\0");
    assertThat(read(gathered)).isEqualTo(whole("a@n1"));
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "---\n"})
  void theLogsInAClusterInfoDumpAreSkippedWhateverTheyHold(String separator) throws IOException {
    String marker = " logs for container app of pod shop/a ====\n";
    for (int length : new int[] {0, 16_370, 100_000}) {
      String dump =
          page("", pod("a", "n1"))
              + "\n==== START"
              + marker
              + pod("logged", "n1")
              + "\n---\n\0ÿ"
              + "x".repeat(length)
              + "==== END"
              + marker
              + separator
              + page("", pod("b", "n2"));
      // The first is not valid UTF-8, and the second is what PowerShell saves.
      for (Charset charset : List.of(ISO_8859_1, UTF_16)) {
        assertThat(read(Files.write(folder.resolve("dump"), dump.getBytes(charset))))
            .isEqualTo(whole("a@n1", "b@n2"));
      }
    }
  }

  @Test
  void bytesThatAreNoTextAreRefusedOutsideALog() throws IOException {
    Path file = Files.write(folder.resolve("a"), ("\n" + pod("é", "n1")).getBytes(ISO_8859_1));
    assertThatThrownBy(() -> read(file)).hasMessageEndingWith("a:2: it is not UTF-8 text");
  }

  @Test
  void aCompressedFileIsReadAloneAndInAFolder() throws IOException {
    Path file = folder.resolve("PODS.YAML.GZ");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(pod("a", "n1").getBytes(UTF_8));
    }
    assertThat(read(file)).isEqualTo(whole("a@n1"));
    assertThat(read(folder)).isEqualTo(whole("a@n1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\n---\n"})
  void aRecordedWatchIsReplayed(String separator) throws IOException {
    String events =
        String.join(
            separator,
            event("ADDED", pod("a", "")),
            event("ADDED", pod("b", "n1")),
            event("MODIFIED", pod("a", "n2")),
            event("BOOKMARK", "{\"kind\": \"Pod\", \"apiVersion\": \"v1\"}"),
            event("DELETED", pod("b", "n1")));
    assertThat(read(tree(false, "w.jsonl", events))).isEqualTo(whole("a@n2"));
    assertThat(warnings).isEmpty();
    assertThat(read(tree(false, "w.jsonl", events + separator + event("ERROR", "{}"))).gaps)
        .singleElement()
        .asString()
        .contains("is an error from the API server");
  }

  @Test
  void aListIsPartialUntilAllOfItsPagesAreThere() throws IOException {
    String more = ", \"continue\": \"x\", \"remainingItemCount\": ";
    assertThat(read(tree(false, "1.json", page(more + 2, pod("a", "n1")))).gaps)
        .containsExactly(
            "in/1.json:1 is one page of a longer list, of which the files lack 2 of 3 objects");
    assertThat(read(tree(false, "3.json", page("", pod("c", "n1")))).gaps)
        .singleElement()
        .asString()
        .endsWith("lack 1 of 3 objects");
    assertThat(read(tree(false, "2.json", page(more + 1, pod("b", "n1")))))
        .isEqualTo(whole("a@n1", "b@n1", "c@n1"));
  }

  @Test
  void twoObjectsOfOneNameGetAWarningWithBothFiles() throws IOException {
    assertThat(read(tree(false, "1.json", pod("a", "n1"), "2.json", pod("a", "n2"))))
        .isEqualTo(whole("a@n2"));
    assertThat(warnings)
        .containsExactly("Pod a differs between in/1.json:1 and in/2.json:1; the latter is used");
  }

  @Test
  void inAFolderOtherFilesAreSkippedButABrokenManifestIsRefused() throws IOException {
    Path manifests =
        tree(
            false,
            "a.json",
            pod("a", "n1"),
            "kustomization.yaml",
            "resources: [./a.json]",
            "patch.yaml",
            "- {op: remove, path: /spec}",
            "values.yaml",
            "replicas: 3");
    assertThat(read(manifests)).isEqualTo(whole("a@n1"));
    assertThat(warnings)
        .containsExactly("skipped what is not a Kubernetes object: in/patch.yaml, in/values.yaml");
    assertThatThrownBy(() -> read(manifests.resolve("values.yaml")))
        .hasMessageContaining("values.yaml:1: this is not a Kubernetes object");
    assertThatThrownBy(() -> read(tree(false, "b.yaml", "apiVersion: v1\nkind: a: b")))
        .hasMessageContaining("b.yaml:2: bad YAML");
  }

  @ParameterizedTest
  @ValueSource(strings = {"patches: [{path: a.yaml}]", "namespace: x", "bases: [../../elsewhere]"})
  void aKustomizationThatChangesOrAddsObjectsMustBeBuilt(String field) throws IOException {
    Path repository =
        tree(
            false,
            "base/a.json",
            pod("a", "n1"),
            "base/kustomization.yaml",
            "resources: [a.json]",
            "prod/kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"
                + "resources: [../base]\n"
                + field);
    assertThatThrownBy(() -> read(repository))
        .hasMessageContaining("`kubectl kustomize " + repository.resolve("prod") + "`");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChartIsLeftOutWithTheCommandThatRendersIt(boolean zipped) throws IOException {
    String[] chart = {
      "web/templates/plain.yaml", pod("unrendered", "n1"),
      "web/templates/pod.yaml", "apiVersion: v1\nmetadata: {name: {{ .Release.Name }}}",
      "web/charts/db/Chart.yaml", "name: db",
      "web/Chart.yaml", "apiVersion: v2\nname: web"
    };
    assertThatThrownBy(() -> read(tree(zipped, chart)))
        .hasMessageContainingAll("there are no objects", "`helm template ");
    String[] withPod =
        Stream.concat(Stream.of(chart), Stream.of("a.json", pod("a", "n1"))).toArray(String[]::new);
    Read read = read(tree(zipped, withPod));
    assertThat(read.pods).containsExactly("a@n1");
    assertThat(read.gaps).singleElement().asString().contains("web is a Helm chart");
  }

  private static Read whole(String... pods) {
    return new Read(List.of(pods), List.of());
  }

  private static String kindless(String name, String node) {
    return "{\"metadata\": {\"name\": \"%s\"}, \"spec\": {\"nodeName\": \"%s\"}}"
        .formatted(name, node);
  }

  private static String pod(String name, String node) {
    return "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", " + kindless(name, node).substring(1);
  }

  private static String page(String metadata, String item) {
    return "{\"kind\": \"PodList\", \"apiVersion\": \"v1\", \"metadata\": {\"resourceVersion\":"
        + " \"7\""
        + metadata
        + "}, \"items\": ["
        + item
        + "]}";
  }

  private static String event(String type, String object) {
    return "{\"type\": \"" + type + "\", \"object\": " + object + "}";
  }

  /** Writes pairs of a path and its text, into a folder or as an archive. */
  private Path tree(boolean zipped, String... files) throws IOException {
    Path root = folder.resolve(zipped ? "archive" : "in");
    try (ZipOutputStream zip = zipped ? new ZipOutputStream(Files.newOutputStream(root)) : null) {
      for (int i = 0; i < files.length; i += 2) {
        if (zip == null) {
          Files.createDirectories(root.resolve(files[i]).getParent());
          Files.writeString(root.resolve(files[i]), files[i + 1]);
        } else {
          zip.putNextEntry(new ZipEntry(files[i]));
          zip.write(files[i + 1].getBytes(UTF_8));
        }
      }
    }
    return root;
  }

  private Read read(Path input) {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .discoverPlugins()
            .set("files.paths", input.toString())
            .set("files.recursive", "true")
            .start()) {
      List<String> gaps =
          plimsoll.listers().coverage().gaps().stream().map(this::relative).toList();
      return new Read(
          plimsoll.listers().lister(Kinds.POD, Projection.of("spec")).all().stream()
              .map(pod -> pod.name() + "@" + pod.field("spec.nodeName").text())
              .toList(),
          gaps);
    }
  }

  private String relative(String message) {
    return message.replace(folder + File.separator, "");
  }
}

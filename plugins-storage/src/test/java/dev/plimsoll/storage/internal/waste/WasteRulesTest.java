package dev.plimsoll.storage.internal.waste;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.formats.codec.Bytes;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.storage.StoragePlugin;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules and the guards, over objects in memory. */
class WasteRulesTest {
  private static final Instant NOW = Instant.parse("2026-06-10T00:00:00Z");
  private static final String DONE =
      "'status': {'conditions': [{'type': 'Complete', 'status': 'True', 'lastTransitionTime':"
          + " '2026-06-08T00:00:00Z'}]}";
  private static final String EMPTY = "'spec': {'replicas': 0}";

  private final Map<String, String> values = new LinkedHashMap<>();
  private final Map<String, PlimsollException> denied = new HashMap<>();
  private Runnable afterFirstRead = () -> {};
  private long revision = 1;

  /** Stores an object whose UID is its name, and returns a reference to it as a controller. */
  private String put(String kind, String name, String metadata, String rest) {
    ApiType type =
        StandardTypes.ALL.stream()
            .filter(one -> one.kind().kind().equals(kind))
            .findFirst()
            .orElseThrow();
    values.put(
        "/registry/" + type.plural() + "/shop/" + name,
        "{'apiVersion': '%s', 'kind': '%s', %s 'metadata': {%s 'name': '%s', 'uid': '%5$s', 'creationTimestamp': '2026-01-01T00:00:00Z'}}"
            .formatted(
                type.kind().apiVersion(),
                kind,
                rest.isEmpty() ? "" : rest + ",",
                metadata.isEmpty() ? "" : metadata + ",",
                name));
    return "{'apiVersion': '%s', 'kind': '%s', 'name': '%s', 'uid': '%3$s', 'controller': true}"
        .formatted(type.kind().apiVersion(), kind, name);
  }

  private static String ownedBy(String... owners) {
    return "'ownerReferences': [" + String.join(", ", owners) + "]";
  }

  private static String revision(int number) {
    return "'annotations': {'deployment.kubernetes.io/revision': '" + number + "'}";
  }

  private String gone(String kind) {
    String reference = put(kind, "gone", "", "");
    values.keySet().removeIf(key -> key.endsWith("/gone"));
    return reference;
  }

  /** Returns each row as its code, its resource and the number of its objects. */
  private List<String> rows(String... olderThan) {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(new StoragePlugin())
            .plugin(new Store())
            .clock(Clock.fixed(NOW, ZoneOffset.UTC))
            .start()) {
      Arguments arguments =
          Arguments.parse(
              WasteReport.REPORT,
              olderThan.length == 0 ? Map.of() : Map.of("older-than", List.of(olderThan)));
      Map<String, Object> json =
          plimsoll.reports().run(WasteReport.REPORT, arguments).fields().asMap();
      return Stream.of("waste", "withheld")
          .flatMap(list -> ((List<?>) json.get(list)).stream())
          .map(row -> ((Fields) row).asMap())
          .map(row -> row.get("code") + " " + row.get("resource") + " " + row.get("objects"))
          .toList();
    }
  }

  @Test
  void aReleaseKeepsItsNewestRecordsAndTheOneThatIsDeployed() {
    for (int version = 1; version <= 10; version++) {
      put(
          "Secret",
          "sh.helm.release.v1.web.v" + version,
          "'labels': {'status': '%s', 'modifiedAt': '%d'}"
              .formatted(
                  version == 2 ? "deployed" : "failed",
                  NOW.minus(Duration.ofDays(11 - version)).getEpochSecond()),
          "'type': 'helm.sh/release.v1'");
    }
    assertThat(rows()).containsExactly("HelmHistory secrets 6");
    assertThat(rows("7d")).containsExactly("HelmHistory secrets 3", "TooRecent secrets 3");
  }

  @Test
  void anOldReplicaSetTakesItsReportAlongButNoRunningPod() {
    String web = put("Deployment", "web", revision(1), "");
    List<String> sets = new ArrayList<>();
    for (int number = 1; number <= 6; number++) {
      sets.add(put("ReplicaSet", "web-" + number, ownedBy(web) + ", " + revision(number), EMPTY));
    }
    put("Secret", "detail", ownedBy(put("ConfigMap", "report", ownedBy(sets.get(1)), "")), "");
    put("Pod", "late", ownedBy(sets.get(2)), "");
    assertThat(rows())
        .containsExactlyInAnyOrder(
            "OldReplicaSets replicasets.apps 1",
            "Dependents configmaps 1",
            "Dependents secrets 1",
            "DependentsInUse replicasets.apps 1");
  }

  @Test
  void aJobComesAfterItsPodsAndIsAsOldAsItsEnd() {
    String job =
        put(
            "Job",
            "nightly",
            ownedBy(put("CronJob", "cron", "'labels': {'heritage': 'Helm'}", "")),
            DONE);
    put(
        "Pod",
        "p",
        ownedBy(job),
        "'status': {'phase': 'Failed', 'containerStatuses': [{'state': {'terminated':"
            + " {'finishedAt': '2026-06-08T00:00:00Z'}}}]}");
    assertThat(rows("1d")).containsExactly("FinishedPods pods 1", "FinishedJobs jobs.batch 1");
    assertThat(rows("3d")).containsExactlyInAnyOrder("TooRecent pods 1", "TooRecent jobs.batch 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'annotations': {'helm.sh/hook': 'pre-upgrade'} | Managed",
        "'labels': {'app.kubernetes.io/instance': 'shop'} | Managed",
        "'managedFields': [{'manager': 'argocd-controller'}] | Managed",
        "'managedFields': [{'manager': 'kubectl-create'}] | FinishedJobs",
        "'deletionTimestamp': '2026-01-01T00:00:00Z' | Finalizer"
      })
  void aJobsMarksDecide(String metadata, String code) {
    put("Job", "migrate", metadata, DONE);
    assertThat(rows()).containsExactly(code + " jobs.batch 1");
  }

  @Test
  void aPodStaysWhileItsOwnerCountsOnIt() {
    put("Pod", "a", ownedBy(put("Job", "running", "", "")), "'status': {'phase': 'Succeeded'}");
    put("Pod", "b", ownedBy(put("StatefulSet", "db", "", "")), "'status': {'phase': 'Failed'}");
    assertThat(rows()).containsExactly("Owned pods 2");
  }

  @Test
  void aClaimASharedDependentOrAFinalizerKeepsItsOwner() {
    put("PersistentVolumeClaim", "data", ownedBy(put("Job", "a", "", DONE)), "");
    put(
        "Secret",
        "shared",
        ownedBy(put("Job", "b", "", DONE), put("ConfigMap", "other", "", "")),
        "");
    put("Secret", "held", ownedBy(put("Job", "c", "", DONE)) + ", 'finalizers': ['a']", "");
    put("Service", "orphan", ownedBy(gone("Job")), "");
    assertThat(rows())
        .containsExactlyInAnyOrder("DependentsInUse jobs.batch 3", "HoldsMore services 1");
  }

  @Test
  void aTypeThatWasNotReadMayHoldDependentsUnlessItHasNoNamespaces() {
    put("Job", "done", "", DONE);
    denied.put("nodes", new PlimsollException(PlimsollException.Code.DENIED, "no nodes"));
    assertThat(rows()).containsExactly("FinishedJobs jobs.batch 1");
    values.put("/registry/secrets/elsewhere/locked", "k8s:enc:aescbc:v1:key:");
    assertThat(rows()).containsExactly("FinishedJobs jobs.batch 1");
    denied.put(
        "scans.example.com", new PlimsollException(PlimsollException.Code.DENIED, "no scans"));
    assertThat(rows()).containsExactly("DependentsUnknown jobs.batch 1");
    denied.clear();
    values.put("/registry/secrets/shop/locked", "k8s:enc:aescbc:v1:key:");
    assertThat(rows()).containsExactly("DependentsUnknown jobs.batch 1");
  }

  @Test
  void anOwnerThatWasMadeDuringTheReadIsNotGone() {
    put("Secret", "new", ownedBy(gone("Deployment")), "");
    assertThat(rows()).containsExactly("Orphans secrets 1");
    afterFirstRead = () -> put("Deployment", "gone", "", "");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aDependentThatWasLetGoDuringTheReadIsNoOrphan() {
    put("Secret", "left", ownedBy(gone("Deployment")), "");
    afterFirstRead = () -> revision++;
    assertThat(rows()).isEmpty();
  }

  @Test
  void whatAnOwnerIsLeavingBehindOrMayStillOwnIsWithheld() {
    put(
        "Job",
        "left",
        ownedBy(put("CronJob", "going", "'deletionTimestamp': '2026-06-09T00:00:00Z'", "")),
        DONE);
    assertThat(rows()).containsExactly("OwnerTerminating jobs.batch 1");
    values.clear();
    put("Secret", "kept", ownedBy(gone("Deployment")), "");
    denied.put(
        "deployments.apps", new PlimsollException(PlimsollException.Code.DENIED, "no deployments"));
    assertThat(rows()).containsExactly("OwnerUnknown secrets 1");
  }

  @Test
  void aNameThatWouldAddressAnotherObjectGetsNoCommand() {
    put("Job", "..", "", DONE);
    assertThat(rows()).containsExactly("Unreadable jobs.batch 1");
  }

  private final class Store implements Plugin, StorageSource {
    @Override
    public String name() {
      return "memory";
    }

    @Override
    public List<StorageStatsProvider> storageStats() {
      return List.of(StorageStatsProvider.of(name(), settings -> Optional.of(this)));
    }

    @Override
    public ClusterRef cluster() {
      return ClusterRef.ofApiServer("https://cluster.invalid");
    }

    @Override
    public void start(StorageSink sink) {
      sink.caughtUp(revision);
    }

    @Override
    public Map<String, PlimsollException> readValues(
        Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
      values.forEach(
          (key, json) -> {
            KeyPlace place = KubernetesLayout.standard().place(key.getBytes(UTF_8));
            if (wanted.test(place)) {
              Bytes value = Bytes.of(json.replace('\'', '"').getBytes(UTF_8));
              visitor.accept(
                  new StoredValueDecoder(fields)
                      .decode(key.getBytes(UTF_8), place, value, revision));
            }
          });
      afterFirstRead.run();
      afterFirstRead = () -> {};
      return denied;
    }
  }
}

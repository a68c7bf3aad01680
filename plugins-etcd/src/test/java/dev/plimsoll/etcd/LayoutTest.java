package dev.plimsoll.etcd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
  private static final KeyLayout USUAL =
      EtcdSettings.PREFIX.parse(EtcdSettings.PREFIX.defaultText().orElseThrow());

  @ParameterizedTest
  @CsvSource({
    "/registry/pods/shop/web.v1, pods in shop",
    "/registry/minions/node-1.example.com, nodes",
    "/registry/services/endpoints/shop/web, endpoints in shop",
    "/registry/clusterroles/system:node, clusterroles.rbac.authorization.k8s.io",
    "/registry/newkind/shop/a, newkind in shop",
    "/registry/example.com/widgets/shop/a, widgets.example.com in shop",
    "/registry/example.com/pods/a, pods.example.com",
    "/kubernetes.io/secrets/shop/a, secrets in shop",
    "/kubernetes.io/config.openshift.io/clusterversions/version,"
        + " clusterversions.config.openshift.io",
    "/openshift.io/routes/shop/web, routes.route.openshift.io in shop",
    "/openshift.io/oauth/accesstokens/abc, oauthaccesstokens.oauth.openshift.io",
    "/openshift.io/useridentities/ldap:jo, identities.user.openshift.io",
    "/registry/masterleases/10.0.0.1, (/registry/masterleases)",
    "/registry/ranges/serviceips, (/registry/ranges)",
    "/registry/health, (/registry/health)",
    "/registry/example.com/widgets, (/registry/example.com)",
    "/registry/pods/a/b/c/d, (/registry/pods)",
    "/registry/, (other)",
    "/registryx/pods/shop/a, (/registryx)",
    "/bootstrap/0a1b, (/bootstrap)",
    "k3s/etcd/learnerProgress, (k3s)",
    "compact_rev_key, (compact_rev_key)",
    "anything, (other)",
    "/, (other)"
  })
  void keysAreClassified(String key, String place) {
    assertThat(USUAL.place(key.getBytes(UTF_8))).hasToString(place);
  }

  @Test
  void bytesThatAreNotTextNeverNameARow() {
    assertThat(USUAL.place("/registry/pods/shop/\377".getBytes(ISO_8859_1)))
        .hasToString("pods in shop");
    assertThat(USUAL.place("/registry/pods/\377/a".getBytes(ISO_8859_1)))
        .hasToString("(/registry/pods)");
    assertThat(USUAL.place("/\377\376/a".getBytes(ISO_8859_1))).isEqualTo(KeyPlace.OTHER);
  }

  @Test
  @RealServers({"etcd", "kube-apiserver", "kubectl"})
  void rowsAreWhatTheApiServerListsUnderACustomPrefix(Etcd etcd) {
    try (ApiServer api = ApiServer.start(etcd, "--etcd-prefix=tenants/blue")) {
      for (String scope : List.of("Cluster", "Namespaced")) {
        api.apply(
            """
            {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %1$ss.example.com},
             spec: {group: example.com, scope: %2$s, names: {plural: %1$ss, kind: %2$s},
               versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
            """
                .formatted(scope.toLowerCase(Locale.ROOT), scope));
        api.kubectl("wait", "--for=condition=Established", "crd", "--all");
        api.apply("{apiVersion: example.com/v1, kind: " + scope + ", metadata: {name: a}}");
      }
      api.apply(
          """
          {apiVersion: v1, kind: List, items: [
           {apiVersion: v1, kind: Node, metadata: {name: a}},
           {apiVersion: v1, kind: Endpoints, metadata: {name: a}},
           {apiVersion: v1, kind: ReplicationController, metadata: {name: a},
            spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}},
           {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a},
            spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}]}
          """);
      // The first is not stored, and the second is a view of the core group's events.
      List<String> resources =
          api.kubectl("api-resources", "--verbs=list", "-o", "name")
              .lines()
              .filter(name -> !Set.of("componentstatuses", "events.events.k8s.io").contains(name))
              .toList();

      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                StorageSummary report =
                    Hosts.report(Hosts.once(etcd.endpoint()).set("etcd.prefix", "tenants/blue/"));
                Map<String, Long> stored = new HashMap<>();
                report
                    .byPlace()
                    .forEach(
                        (place, usage) -> {
                          if (place.isApiObject()) {
                            assertThat(resources).contains(place.resource());
                            stored.merge(place.namespace(), usage.objects(), Long::sum);
                          }
                        });
                assertThat(report.byResource())
                    .containsKeys(
                        "nodes",
                        "endpoints",
                        "services",
                        "replicationcontrollers",
                        "ingresses.networking.k8s.io",
                        "clusters.example.com",
                        "namespaceds.example.com");
                assertThat(stored)
                    .isEqualTo(
                        api.kubectl(
                                "get",
                                String.join(",", resources),
                                "-A",
                                "-o",
                                "jsonpath={range .items[*]}{.metadata.namespace}{\"\\n\"}{end}")
                            .lines()
                            .collect(groupingBy(namespace -> namespace, Collectors.counting())));
              });

      assertThat(resources)
          .filteredOn(
              name ->
                  !name.matches(
                      "(ingresses|customresourcedefinitions|apiservices)\\..*|.*example.com"))
          .allSatisfy(
              name ->
                  assertThat(
                          USUAL.place(
                              ("/registry/" + name.replaceFirst("\\..*", "") + "/a")
                                  .getBytes(UTF_8)))
                      .hasToString(name));
    }
  }
}

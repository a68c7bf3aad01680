package dev.plimsoll.k8s;

import static org.awaitility.Awaitility.await;

import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.tools.Child;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An API server that takes tokens, client certificates and OIDC, with an issuer and proxies. The
 * folder gets the authority {@code ca.crt}, clients' keys that it has signed, and the API server's
 * own {@code server.crt}.
 */
final class IdentityServers implements AutoCloseable {
  final OidcIssuer issuer;
  final ApiServer api;
  final Tunnel tunnel;
  final HttpRelay relay;
  private final Path folder;

  private int auditEventsSeen;

  IdentityServers(Etcd etcd, Path folder) throws IOException {
    this.folder = folder;
    makeCertificates();
    issuer = new OidcIssuer(folder.resolve("issuer.p12"));
    Path tokens =
        Files.writeString(
            folder.resolve("tokens.csv"),
            "alice-token,alice,1,system:masters\nbob-token,bob,2,staff\n");
    Path policy =
        Files.writeString(
            folder.resolve("audit.yaml"),
            """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules: [{level: Metadata, nonResourceURLs: [/version]}]
            """);
    api =
        ApiServer.start(
            etcd,
            "--token-auth-file=" + tokens,
            "--client-ca-file=" + folder.resolve("ca.crt"),
            "--oidc-issuer-url=" + issuer.url(),
            "--oidc-client-id=plimsoll",
            "--oidc-username-prefix=-",
            "--oidc-ca-file=" + folder.resolve("ca.crt"),
            "--audit-policy-file=" + policy,
            "--audit-log-path=" + folder.resolve("audit.log"));
    Files.copy(api.authority(), folder.resolve("server.crt"));
    tunnel = new Tunnel(URI.create(api.url()).getPort());
    relay = new HttpRelay(api);
    relay.rewrite = uri -> uri.replace("/k8s/clusters/c-1/", "/");
    awaitOidc();
  }

  private void makeCertificates() {
    String script =
        """
        set -e
        cd "$0"
        openssl ecparam -genkey -name prime256v1 -out ca.key
        openssl req -x509 -new -key ca.key -subj /CN=authority -out ca.crt
        openssl genrsa -traditional -out rsa.key 2048
        openssl ecparam -genkey -name prime256v1 -out ec.key
        openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out pkcs8.key
        openssl genpkey -algorithm ed25519 -out ed.key
        cp pkcs8.key issuer.key
        echo subjectAltName=IP:127.0.0.1 >extensions
        for name in rsa ec pkcs8 ed issuer; do
          openssl req -new -key $name.key -subj /CN=$name/O=signed |
            openssl x509 -req -CA ca.crt -CAkey ca.key -extfile extensions -out $name.crt
        done
        openssl pkcs12 -export -in issuer.crt -inkey issuer.key -passout pass:changeit -out issuer.p12
        """;
    Child.run(List.of("sh", "-c", script, folder.toString()), "", Hosts.PATIENCE);
  }

  /** The API server first reads the issuer's keys some seconds after it is ready. */
  private void awaitOidc() throws IOException {
    HttpClient client = HttpRelay.clientOf(api);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(api.url() + "/version"))
            .header("Authorization", "Bearer " + issuer.idToken("first", 3_600))
            .build();
    await()
        .atMost(Hosts.PATIENCE)
        .until(
            () -> client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200);
  }

  /** Waits for a program's next successful request, and returns its user and impersonated user. */
  Value identityOf(String program) {
    return await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Hosts.PATIENCE)
        .until(() -> nextIdentityOf(program), Optional::isPresent)
        .orElseThrow();
  }

  private Optional<Value> nextIdentityOf(String program) throws IOException {
    String log = Files.readString(folder.resolve("audit.log"));
    List<String> lines = log.substring(0, log.lastIndexOf('\n') + 1).lines().toList();
    while (auditEventsSeen < lines.size()) {
      Value event = Hosts.json(lines.get(auditEventsSeen++));
      if (event.get("userAgent").text().startsWith(program)
          && event.at("responseStatus.code").integer().orElse(0) == 200) {
        Map<String, Object> identity = new HashMap<>();
        for (String field : List.of("user", "impersonatedUser")) {
          event.get(field).json().ifPresent(user -> identity.put(field, user));
        }
        return Optional.of(Value.of(identity));
      }
    }
    return Optional.empty();
  }

  static String effectiveName(Value identity) {
    return identity
        .at("impersonatedUser.username")
        .scalar()
        .orElse(identity.at("user.username").text());
  }

  @Override
  public void close() {
    relay.close();
    tunnel.close();
    api.close();
    issuer.close();
  }
}

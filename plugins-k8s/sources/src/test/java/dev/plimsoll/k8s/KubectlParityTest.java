package dev.plimsoll.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each kubeconfig is given to the real kubectl and to Plimsoll. Both must be refused, or the API
 * server must see the same identity from both. Its audit log says whom it saw.
 */
@RealServers({"etcd", "kube-apiserver", "kubectl", "openssl"})
class KubectlParityTest {
  private static final String REFUSED = "refused";
  private static final String SECURE = "server: $SERVER, certificate-authority: server.crt";
  private static final String CERTIFICATE = "client-certificate: rsa.crt, client-key: rsa.key";
  private static final String EXEC_V1 = "client.authentication.k8s.io/v1";
  private static final AtomicInteger FILES = new AtomicInteger();

  @TempDir static Path folder;
  private static IdentityServers servers;
  private static String lastRefusal = "";

  /**
   * One row of the table.
   *
   * @param user the name that the server must see, or {@link #REFUSED}. It shows that the row tests
   *     what its title says; the rest of the identity is whatever kubectl's is
   */
  private record Row(String title, String user, List<String> files, Map<String, String> flags) {
    Row with(String flag, String value) {
      Map<String, String> more = new HashMap<>(flags);
      more.put(flag, value);
      return new Row(title, user, files, more);
    }

    @Override
    public String toString() {
      return title;
    }
  }

  @BeforeAll
  static void start(Etcd etcd) throws IOException {
    servers = new IdentityServers(etcd, folder);
    Files.writeString(folder.resolve("bob.token"), "bob-token\r\n");
    Files.writeString(folder.resolve("empty"), "");
    Files.writeString(folder.resolve("both.pem"), text("ec.crt") + text("ec.key"));
    Files.writeString(
        folder.resolve("bundle.crt"), "# old\n" + text("ca.crt") + text("server.crt"));
    Files.writeString(folder.resolve("windows.crt"), text("server.crt").replace("\n", "\r\n"));
    Path plugin =
        Files.writeString(
            folder.resolve("plugin.sh"),
            """
            #!/bin/sh
            echo "a notice for the user" >&2
            printf '%s' "$KUBERNETES_EXEC_INFO" >"$(dirname "$0")/exec-info"
            printf '{"apiVersion": "%s", "kind": "ExecCredential", "status": %s}' "$1" "${2:-$STATUS}"
            """);
    assertThat(plugin.toFile().setExecutable(true)).isTrue();
  }

  @AfterAll
  static void stop() {
    servers.close();
  }

  private static String text(String file) {
    try {
      return Files.readString(folder.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String data(String file) {
    return Base64.getEncoder().encodeToString(text(file).getBytes(UTF_8));
  }

  private static String kubeconfig(String cluster, String user) {
    return """
    apiVersion: v1
    kind: Config
    current-context: test
    contexts: [{name: test, context: {cluster: c, user: u}}]
    clusters: [{name: c, cluster: {%s}}]
    users: [{name: u, user: {%s}}]
    """
        .formatted(cluster, user);
  }

  private static Row files(String title, String user, String... files) {
    return new Row(title, user, List.of(files), Map.of());
  }

  private static Row user(String title, String expected, String user) {
    return files(title, expected, kubeconfig(SECURE, user));
  }

  private static Row cluster(String title, String expected, String cluster) {
    return files(title, expected, kubeconfig(cluster, "token: alice-token"));
  }

  private static String exec(String status, String more) {
    return "exec: {command: ./plugin.sh, apiVersion: %s, interactiveMode: Never, args: [%1$s, '%s']%s}"
        .formatted(EXEC_V1, status, more);
  }

  private static String execToken(String token) {
    return exec("{\"token\": \"" + token + "\"}", "");
  }

  private static String pemFields(String name) {
    return "\"clientCertificateData\": \"%s\", \"clientKeyData\": \"%s\""
        .formatted(text(name + ".crt"), text(name + ".key"))
        .replace("\n", "\\n");
  }

  private static String oidc(String fields) {
    return "auth-provider: {name: oidc, config: {idp-issuer-url: '%s', client-id: plimsoll,"
            .formatted(servers.issuer.url())
        + " idp-certificate-authority: '%s', %s}}".formatted(folder.resolve("ca.crt"), fields);
  }

  static Stream<Row> tokensAndCertificates() {
    return Stream.of(
        user("a token", "alice", "token: alice-token"),
        user("a wrong token", REFUSED, "token: wrong"),
        user("a token file", "bob", "tokenFile: bob.token"),
        user("a missing token file", REFUSED, "tokenFile: missing"),
        user("an empty token file", REFUSED, "tokenFile: empty"),
        user("a token file and a token", "bob", "tokenFile: bob.token, token: alice-token"),
        user("a missing token file and a token", "alice", "tokenFile: missing, token: alice-token"),
        user("an empty token file and a token", "alice", "tokenFile: empty, token: alice-token"),
        user("a token and a password", REFUSED, "token: alice-token, username: a, password: b"),
        user("an RSA key in PKCS#1", "rsa", CERTIFICATE),
        user(
            "an EC key after its parameters",
            "ec",
            "client-certificate: ec.crt, client-key: ec.key"),
        user(
            "an EC key in PKCS#8", "pkcs8", "client-certificate: pkcs8.crt, client-key: pkcs8.key"),
        user("an Ed25519 key", "ed", "client-certificate: ed.crt, client-key: ed.key"),
        user(
            "a certificate and key in one file",
            "ec",
            "client-certificate: both.pem, client-key: both.pem"),
        user(
            "a certificate as data",
            "rsa",
            "client-certificate-data: %s, client-key-data: %s"
                .formatted(data("rsa.crt"), data("rsa.key"))),
        user("a certificate and a token", "rsa", CERTIFICATE + ", token: alice-token"),
        user(
            "a certificate without its key",
            REFUSED,
            "client-certificate: rsa.crt, token: alice-token"),
        user("a key without a certificate", "alice", "client-key: rsa.key, token: alice-token"),
        user(
            "another certificate's key",
            REFUSED,
            "client-certificate: ec.crt, client-key: pkcs8.key"),
        user(
            "a certificate as both file and data",
            REFUSED,
            CERTIFICATE + ", client-certificate-data: " + data("rsa.crt")));
  }

  static Stream<Row> plugins() {
    String bob = execToken("bob-token");
    return Stream.of(
        user("a plugin's token", "bob", bob),
        user("a plugin's certificate", "ec", exec("{" + pemFields("ec") + "}", "")),
        user(
            "a plugin's certificate and token",
            "ec",
            exec("{\"token\": \"bob-token\", " + pemFields("ec") + "}", "")),
        user(
            "a plugin's environment",
            "bob",
            exec("", ", env: [{name: STATUS, value: '{\"token\": \"bob-token\"}'}]")),
        user("a plugin and a token", "alice", bob + ", token: alice-token"),
        user(
            "a plugin and a token file",
            "bob",
            execToken("alice-token") + ", tokenFile: bob.token"),
        user("a plugin and a certificate", "rsa", bob + ", " + CERTIFICATE),
        user("a broken plugin and a token", "alice", exec("", "") + ", token: alice-token"),
        user("a plugin that gives nothing", REFUSED, exec("{}", "")),
        user(
            "a plugin that gives a key alone",
            REFUSED,
            exec("{\"token\": \"bob-token\", \"clientKeyData\": \"x\"}", "")),
        user("a plugin that is missing", REFUSED, bob.replace("plugin.sh", "missing")),
        user(
            "a plugin of v1beta1",
            "bob",
            bob.replace("/v1", "/v1beta1").replace("interactiveMode: Never,", "")),
        user("a plugin of v1alpha1", REFUSED, bob.replace("/v1", "/v1alpha1")),
        user("a plugin of v1 without a mode", REFUSED, bob.replace("interactiveMode: Never,", "")),
        user("a plugin that needs a terminal", REFUSED, bob.replace("Never", "Always")),
        user(
            "a plugin that answers in another version",
            REFUSED,
            bob.replaceFirst("/v1", "/v1beta1")),
        user(
            "a valid oidc token",
            "olive",
            oidc("id-token: " + servers.issuer.idToken("olive", 3_600))),
        user(
            "an expired oidc token",
            REFUSED,
            oidc("id-token: " + servers.issuer.idToken("olive", -60))),
        user("oidc and a token", "alice", oidc("id-token: a.b.c") + ", token: alice-token"),
        user("oidc and a plugin", REFUSED, oidc("id-token: a.b.c") + ", " + bob),
        user("a refresh token that is refused", REFUSED, oidc("refresh-token: unknown")),
        user(
            "the gcp auth-provider",
            REFUSED,
            "auth-provider: {name: gcp, config: {access-token: alice-token}}"));
  }

  static Stream<Row> impersonation() {
    String alice = "token: alice-token";
    String full =
        alice
            + ", as: zed, as-uid: '7', as-groups: [a, b], as-user-extra: {acme.io/Scopes: [read,"
            + " write]}";
    return Stream.of(
        user("as, with a UID, groups and extras", "zed", full),
        user("a name outside Latin-1", "Ärger 日本", alice + ", as: Ärger 日本"),
        user("groups without a user", REFUSED, alice + ", as-groups: [a]"),
        user("a UID without a user", REFUSED, alice + ", as-uid: '7'"),
        user("--as over the kubeconfig's", "yan", full).with("as", "yan"),
        user("--as-group over the kubeconfig's", "zed", full).with("as-group", "cn=c,dc=d\ne"),
        user("--as-group alone", REFUSED, alice).with("as-group", "c"));
  }

  static Stream<Row> clusters() {
    String byName = SECURE.replace("$SERVER", "$SERVER_BY_NAME");
    String plain = servers.relay.url();
    return Stream.of(
        cluster(
            "an authority as data",
            "alice",
            "server: $SERVER, certificate-authority-data: " + data("server.crt")),
        cluster("a bundle of authorities", "alice", SECURE.replace("server.crt", "bundle.crt")),
        cluster("an authority with CRLF", "alice", SECURE.replace("server.crt", "windows.crt")),
        cluster("another authority", REFUSED, SECURE.replace("server.crt", "ca.crt")),
        cluster(
            "an authority that is no certificate",
            REFUSED,
            SECURE.replace("server.crt", "bob.token")),
        cluster("no authority", REFUSED, "server: $SERVER"),
        cluster(
            "an authority as both file and data",
            REFUSED,
            SECURE + ", certificate-authority-data: " + data("server.crt")),
        cluster("no verification", "alice", "server: $SERVER, insecure-skip-tls-verify: true"),
        cluster(
            "no verification and an authority",
            REFUSED,
            SECURE + ", insecure-skip-tls-verify: true"),
        cluster("a name that the certificate lacks", REFUSED, byName),
        cluster("a tls-server-name", "alice", byName + ", tls-server-name: kubernetes"),
        cluster("a wrong tls-server-name", REFUSED, SECURE + ", tls-server-name: other.example"),
        cluster("a trailing slash", "alice", SECURE.replace("$SERVER", "$SERVER/")),
        cluster("plain HTTP, which gets no token", "system:anonymous", "server: " + plain),
        cluster(
            "an address without a scheme",
            "system:anonymous",
            "server: " + plain.replace("http://", "")),
        cluster("an HTTP proxy", "alice", throughProxy("http", "me:se%40cret@")),
        cluster("an HTTP proxy's wrong password", REFUSED, throughProxy("http", "me:wrong@")),
        cluster("a SOCKS proxy", "alice", throughProxy("socks5", "")),
        cluster("a proxy of an unknown kind", REFUSED, throughProxy("ftp", "")));
  }

  /** Only the proxy can reach this address, since it sends everything to the API server. */
  private static String throughProxy(String scheme, String login) {
    return "server: 'https://localhost:%d', tls-server-name: kubernetes, certificate-authority: server.crt, proxy-url: '%s://%s127.0.0.1:%d'"
        .formatted(servers.tunnel.port(), scheme, login, servers.tunnel.port());
  }

  static Stream<Row> syntax() {
    String alice = kubeconfig(SECURE, "token: alice-token");
    String bob = kubeconfig(SECURE, "token: bob-token");
    String header = "apiVersion: v1\nkind: Config\n";
    return Stream.of(
        files("a byte order mark and CRLF", "alice", "\uFEFF" + alice.replace("\n", "\r\n")),
        files("no kind", "alice", alice.replace(header, "")),
        files(
            "unknown fields and nulls",
            "alice",
            alice + "preferences: ~\nextensions: null\nother: 1\n"),
        files(
            "anchors and a merge key",
            "alice",
            "base: &base {token: alice-token}\n" + kubeconfig(SECURE, "<<: *base")),
        files(
            "JSON with tabs",
            "alice",
            """
            {
            \t"current-context": "test",
            \t"contexts": [{"name": "test", "context": {"cluster": "c", "user": "u"}}],
            \t"clusters": [
            \t\t{"name": "c", "cluster": {"server": "$SERVER", "certificate-authority": "server.crt"}}
            \t],
            \t"users": [{"name": "u", "user": {"token": "alice-token"}}]
            }
            """),
        files(
            "a user defined twice",
            REFUSED,
            alice.replace("users: [", "users: [{name: u, user: {}}, ")),
        files("two files that define one user", "bob", bob, alice),
        files("an empty file first", "alice", "", alice),
        files(
            "a user from another file",
            "bob",
            header + "users: [{name: u, user: {token: bob-token}}]",
            alice),
        files(
                "--context",
                "bob",
                alice,
                header
                    + "contexts: [{name: other, context: {cluster: c, user: b}}]\n"
                    + "users: [{name: b, user: {token: bob-token}}]")
            .with("context", "other"),
        files("a --context that is missing", REFUSED, alice).with("context", "other"));
  }

  @ParameterizedTest
  @MethodSource({"tokensAndCertificates", "plugins", "impersonation", "clusters", "syntax"})
  void agreesWithKubectl(Row row) {
    String paths = write(row.files);

    Optional<Value> byKubectl = askWithKubectl(paths, row.flags);
    Optional<Value> byPlimsoll = askWithPlimsoll(paths, row.flags);

    assertThat(byKubectl.map(IdentityServers::effectiveName).orElse(REFUSED))
        .as("kubectl")
        .isEqualTo(row.user);
    assertThat(byPlimsoll.flatMap(Value::json))
        .as("Plimsoll, whose last refusal was: %s", lastRefusal)
        .isEqualTo(byKubectl.flatMap(Value::json));
  }

  @Test
  void aPluginIsToldWhatKubectlTellsIt() {
    String cluster =
        SECURE
            + ", tls-server-name: kubernetes, disable-compression: true, insecure-skip-tls-verify:"
            + " false, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience:"
            + " 'é \"a\"', list: [1, '2']}}]";
    String paths =
        write(
            List.of(
                kubeconfig(
                    cluster, exec("{\"token\": \"bob-token\"}", ", provideClusterInfo: true"))));

    assertThat(askWithKubectl(paths, Map.of())).isPresent();
    Value expected = Hosts.json(text("exec-info"));
    Hosts.write(folder.resolve("exec-info"), "");
    assertThat(askWithPlimsoll(paths, Map.of())).isPresent();

    assertThat(expected.at("spec.cluster.config.audience").text()).isEqualTo("é \"a\"");
    assertThat(Hosts.json(text("exec-info")).json()).isEqualTo(expected.json());
  }

  /** The issuer honours each refresh token once, so each turn needs what the last one saved. */
  @ParameterizedTest
  @ValueSource(strings = {"secret-in-header", "secret-in-form"})
  void plimsollAndKubectlTakeTurnsToRenewAnOidcToken(String secret) {
    String tokens =
        "client-secret: %s, id-token: %s, refresh-token: %s"
            .formatted(secret, servers.issuer.idToken("old", -60), servers.issuer.refreshToken());
    String path = write(List.of("# my clusters\n" + kubeconfig(SECURE, oidc(tokens))));

    assertThat(askWithPlimsoll(path, Map.of()).map(IdentityServers::effectiveName))
        .hasValue("renewed");
    assertThat(text(path)).startsWith("# my clusters\n");
    assertThat(askWithKubectl(path, Map.of()).map(IdentityServers::effectiveName))
        .hasValue("renewed");
    assertThat(askWithPlimsoll(path, Map.of()).map(IdentityServers::effectiveName))
        .hasValue("renewed");
  }

  @Test
  void aPathInTheServersUrlComesBeforeEachRequestsOwn() {
    String path =
        write(List.of(kubeconfig("server: " + servers.relay.url() + "/k8s/clusters/c-1/", "")));
    servers.relay.answered.clear();

    assertThat(askWithKubectl(path, Map.of())).isPresent();
    assertThat(askWithPlimsoll(path, Map.of())).isPresent();

    assertThat(servers.relay.answered)
        .allMatch(request -> request.uri().startsWith("/k8s/clusters/c-1/version"));
  }

  @Test
  void aRotatedTokenFileIsUsedThoughTheOldTokenStillWorks() {
    Hosts.write(folder.resolve("rotated.token"), "alice-token");
    try (Plimsoll plimsoll = start("tokenFile: rotated.token")) {
      assertThat(nameOf(plimsoll)).isEqualTo("alice");
      Hosts.write(folder.resolve("rotated.token"), "bob-token");
      assertThat(nameOf(plimsoll)).isEqualTo("bob");
    }
  }

  @Test
  void aRotatedCertificateIsPresentedOnTheNextRequest() {
    Hosts.write(folder.resolve("rotated.pem"), text("both.pem"));
    try (Plimsoll plimsoll = start("client-certificate: rotated.pem, client-key: rotated.pem")) {
      assertThat(nameOf(plimsoll)).isEqualTo("ec");
      Hosts.write(folder.resolve("rotated.pem"), text("rsa.key") + text("rsa.crt"));
      assertThat(nameOf(plimsoll)).isEqualTo("rsa");
    }
  }

  @ParameterizedTest
  @CsvSource({"2000-01-01T00:00:00Z, bob", "2999-01-01T02:00:00+02:00, alice"})
  void aPluginIsRunAgainOnceItsTokenHasExpiredAndNotBefore(String expiry, String second) {
    String credential =
        """
        {"apiVersion": "%s", "status": {"token": "%s-token", "expirationTimestamp": "%s"}}
        """;
    Path printed =
        Hosts.write(folder.resolve("printed"), credential.formatted(EXEC_V1, "alice", expiry));
    try (Plimsoll plimsoll =
        start(
            "exec: {command: cat, args: ['%s'], apiVersion: %s, interactiveMode: Never}"
                .formatted(printed, EXEC_V1))) {
      assertThat(nameOf(plimsoll)).isEqualTo("alice");
      Hosts.write(printed, credential.formatted(EXEC_V1, "bob", expiry));
      assertThat(nameOf(plimsoll)).isEqualTo(second);
    }
  }

  @Test
  void aHostsStorageAndListersShareOneLoginAndTwoHostsShareNone() throws IOException {
    Path runs = folder.resolve("runs");
    Path printed =
        Hosts.write(
            folder.resolve("credential"),
            "{\"apiVersion\": \"%s\", \"status\": {\"token\": \"alice-token\"}}"
                .formatted(EXEC_V1));
    String user =
        "exec: {command: sh, args: [-c, 'echo >>%s; cat %s'], apiVersion: %s, interactiveMode: Never}"
            .formatted(runs, printed, EXEC_V1);
    Plimsoll.Builder builder = withStorage(kubeconfig(SECURE, user));
    try (Plimsoll first = builder.start()) {
      assertBothSourcesRead(first);
      assertThat(Files.readAllLines(runs)).hasSize(1);
      try (Plimsoll second = builder.start()) {
        assertBothSourcesRead(second);
        assertThat(Files.readAllLines(runs)).hasSize(2);
      }
      assertThat(first.listers().fetch(Hosts.UNCACHED_VERSION, Projection.ALL).get("major").text())
          .isEqualTo("1");
    }
    assertThat(Files.readAllLines(runs)).hasSize(2);
  }

  @Test
  void aHostsStorageAndListersShareOneDiscovery() throws IOException {
    try (HttpRelay relay = new HttpRelay(servers.api)) {
      relay.administer(servers.api);
      try (Plimsoll plimsoll = withStorage(kubeconfig("server: " + relay.url(), "")).start()) {
        assertBothSourcesRead(plimsoll);
      }
      assertThat(relay.answered)
          .extracting(HttpRelay.Answered::uri)
          .containsOnlyOnce("/api", "/apis");
    }
  }

  /** One plugin serves each host that this starts. */
  private static Plimsoll.Builder withStorage(String kubeconfig) {
    return Plimsoll.builder()
        .plugin(new KubernetesPlugin())
        .set("kubernetes.kubeconfig", write(List.of(kubeconfig)))
        .set("kubernetes.storage", "true")
        .set("follow", "false");
  }

  private static void assertBothSourcesRead(Plimsoll plimsoll) {
    assertThat(plimsoll.listers().types()).isNotEmpty();
    assertThat(
            plimsoll.listers().lister(ResourceKind.parse("v1", "Namespace"), Projection.NONE).all())
        .hasSize((int) plimsoll.storage().of("namespaces").objects())
        .isNotEmpty();
  }

  @Test
  void aNewTokenInTheKubeconfigIsFoundButANewCurrentContextIsNotFollowed() {
    Path file = Path.of(write(List.of(kubeconfig(SECURE, "token: expired"))));
    try (Plimsoll plimsoll = Hosts.live(file).start()) {
      assertThat(ask(plimsoll)).isEmpty();
      Hosts.write(
          file,
          text(file.toString())
              .replace("expired", "alice-token")
              .replace("current-context: test", "current-context: other")
              .replace("contexts: [", "contexts: [{name: other, context: {cluster: c, user: b}}, ")
              .replace("users: [", "users: [{name: b, user: {token: bob-token}}, "));
      assertThat(nameOf(plimsoll)).isEqualTo("alice");
    }
  }

  /** The JDK's authorities are replaced by the server's own, which the second kubeconfig lacks. */
  @Test
  void theJdksAuthoritiesAreTrustedOnlyIfTheKubeconfigNamesNone() throws Exception {
    KeyStore store = HttpRelay.trustStoreOf(servers.api);
    Path file = folder.resolve("cacerts");
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, "changeit".toCharArray());
    }
    String unnamed = write(List.of(kubeconfig("server: $SERVER", "token: alice-token")));
    String named =
        write(List.of(kubeconfig(SECURE.replace("server.crt", "ca.crt"), "token: alice-token")));
    System.setProperty("javax.net.ssl.trustStore", file.toString());
    System.setProperty("javax.net.ssl.trustStorePassword", "changeit");
    try {
      assertThat(askWithPlimsoll(unnamed, Map.of())).isPresent();
      assertThat(askWithPlimsoll(named, Map.of())).isEmpty();
    } finally {
      System.clearProperty("javax.net.ssl.trustStore");
      System.clearProperty("javax.net.ssl.trustStorePassword");
    }
  }

  private static Plimsoll start(String user) {
    return Hosts.live(Path.of(write(List.of(kubeconfig(SECURE, user))))).start();
  }

  private static String nameOf(Plimsoll plimsoll) {
    return IdentityServers.effectiveName(ask(plimsoll).orElseThrow());
  }

  /** Returns the files' paths as KUBECONFIG lists them. */
  private static String write(List<String> files) {
    String url = servers.api.url();
    return files.stream()
        .map(
            text ->
                text.replace("$SERVER_BY_NAME", url.replace("127.0.0.1", "localhost"))
                    .replace("$SERVER", url))
        .map(
            text ->
                Hosts.write(folder.resolve("config-" + FILES.incrementAndGet()), text).toString())
        .collect(joining(File.pathSeparator));
  }

  /** Asks for the version, since {@code get --raw} would drop a path in the server's URL. */
  private static Optional<Value> askWithKubectl(String paths, Map<String, String> flags) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "KUBECONFIG=" + paths,
                Programs.require("kubectl"),
                "version",
                "--cache-dir=" + folder.resolve("cache")));
    flags.forEach(
        (flag, values) -> values.lines().forEach(value -> command.add("--" + flag + "=" + value)));
    try {
      Child.run(command, "", Hosts.PATIENCE);
    } catch (IllegalStateException refused) {
      return Optional.empty();
    }
    return Optional.of(servers.identityOf("kubectl"));
  }

  private static Optional<Value> askWithPlimsoll(String paths, Map<String, String> flags) {
    Plimsoll.Builder builder =
        Plimsoll.builder().plugin(new KubernetesPlugin()).set("kubernetes.kubeconfig", paths);
    flags.forEach((flag, value) -> builder.set("kubernetes." + flag, value));
    try (Plimsoll plimsoll = builder.start()) {
      return ask(plimsoll);
    }
  }

  private static Optional<Value> ask(Plimsoll plimsoll) {
    try {
      plimsoll.listers().fetch(Hosts.UNCACHED_VERSION, Projection.NONE);
    } catch (PlimsollException refused) {
      lastRefusal = refused.getMessage();
      assertThat(refused.code()).as(lastRefusal).isNotEqualTo(PlimsollException.Code.PLUGIN_FAILED);
      assertThat(lastRefusal).doesNotContain("alice-token", "bob-token", "se%40cret");
      return Optional.empty();
    }
    return Optional.of(servers.identityOf("plimsoll"));
  }
}

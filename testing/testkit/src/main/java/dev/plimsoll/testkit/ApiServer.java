package dev.plimsoll.testkit;

import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import dev.plimsoll.testkit.tools.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A real kube-apiserver on loopback, with RBAC and one administrator. There are no nodes and, until
 * asked for, no controllers. Its methods throw {@link IllegalStateException} when it refuses.
 */
public final class ApiServer implements AutoCloseable {
  private static final String TOKEN_FILE = "--token-auth-file=";

  private final Scratch scratch = Scratch.create();
  private final int port = Scratch.freePort();
  private final String token = UUID.randomUUID().toString();
  private final List<String> command = new ArrayList<>();
  private final List<Child> controllers = new ArrayList<>();
  private @Nullable Child process;
  private @Nullable HttpClient http;

  private ApiServer() {}

  /**
   * Starts one that stores in the given etcd, with further flags, and waits until it is ready. The
   * users of a {@code --token-auth-file=} among the flags are added to the administrator.
   */
  public static ApiServer start(Etcd etcd, String... flags) {
    ApiServer server = new ApiServer();
    try {
      server.configure(etcd, List.of(flags));
      server.start();
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  private void configure(Etcd etcd, List<String> flags) {
    KeyPair signing = newKeyPair();
    command.addAll(
        List.of(
            Programs.require("kube-apiserver"),
            "--etcd-servers=" + etcd.endpoint(),
            "--cert-dir=" + authority().getParent(),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + port,
            "--endpoint-reconciler-type=none",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--service-account-issuer=https://localhost",
            "--service-account-key-file="
                + scratch.write("sa.pub", pem("PUBLIC KEY", signing.getPublic().getEncoded())),
            "--service-account-signing-key-file="
                + scratch.write("sa.key", pem("PRIVATE KEY", signing.getPrivate().getEncoded())),
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition"));
    StringBuilder users = new StringBuilder(token + ",admin,admin,system:masters\n");
    for (String flag : flags) {
      if (flag.startsWith(TOKEN_FILE)) {
        users.append(read(Path.of(flag.substring(TOKEN_FILE.length()))));
      } else {
        command.add(flag);
      }
    }
    command.add(TOKEN_FILE + scratch.write("tokens.csv", users.toString()));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the server's URL, which stays the same across restarts. */
  public String url() {
    return "https://127.0.0.1:" + port;
  }

  /** Returns the PEM file that its certificate is verified with. */
  public Path authority() {
    return scratch.path("certs/apiserver.crt");
  }

  /** Returns a kubeconfig for the administrator. */
  public Path kubeconfig() {
    return kubeconfig(token);
  }

  /** Returns a kubeconfig for whoever holds the token. */
  public Path kubeconfig(String bearerToken) {
    return scratch.write(
        "kubeconfig-" + UUID.randomUUID(),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}]
        users: [{name: test, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: test}}]
        """
            .formatted(url(), authority(), bearerToken));
  }

  /** Kills the server, as a crash would. */
  public void stop() {
    if (process != null) {
      process.close();
      process = null;
    }
  }

  /** Starts the server if it is stopped, and waits until it is ready. */
  public void start() {
    if (process == null) {
      process = Child.start(command, scratch.path("apiserver.log"));
      process.awaitReady(() -> get("/readyz"));
    }
  }

  /** Starts kube-controller-manager, less the controllers that evict pods from silent nodes. */
  public void startControllers() {
    controllers.add(
        Child.start(
            List.of(
                Programs.require("kube-controller-manager"),
                "--kubeconfig=" + kubeconfig(),
                "--secure-port=0",
                "--leader-elect=false",
                "--kube-api-qps=1000",
                "--kube-api-burst=1000",
                "--controllers=*,-nodelifecycle,-podgc,-taint-eviction-controller"),
            scratch.path("controllers.log")));
  }

  /** Starts kube-scheduler, which binds pods to nodes although no kubelet runs them. */
  public void startScheduler() {
    controllers.add(
        Child.start(
            List.of(
                Programs.require("kube-scheduler"),
                "--kubeconfig=" + kubeconfig(),
                "--secure-port=0",
                "--leader-elect=false",
                "--kube-api-qps=1000",
                "--kube-api-burst=1000"),
            scratch.path("scheduler.log")));
  }

  /** Returns the JSON at a path such as {@code /api/v1/pods}, as the administrator. */
  public String get(String path) {
    return send("GET", path, "");
  }

  /** Sends JSON as the administrator, and returns the reply. A PATCH is a merge patch. */
  public String send(String method, String path, String json) {
    return Http.send(
        client(),
        HttpRequest.newBuilder(URI.create(url() + path))
            .header("Authorization", "Bearer " + token)
            .header(
                "Content-Type",
                method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json)));
  }

  /** Applies manifests with kubectl, on the server's side. */
  public void apply(String yaml) {
    // Without the marker, kubectl takes YAML that starts with a brace for JSON.
    kubectl("---\n" + yaml, List.of("apply", "--server-side", "--force-conflicts", "-f", "-"));
  }

  /** Runs kubectl as the administrator, and returns what it printed. */
  public String kubectl(String... arguments) {
    return kubectl("", List.of(arguments));
  }

  private String kubectl(String input, List<String> arguments) {
    List<String> kubectl =
        new ArrayList<>(
            List.of(
                Programs.require("kubectl"),
                "--kubeconfig=" + kubeconfig(),
                "--cache-dir=" + scratch.path("cache")));
    kubectl.addAll(arguments);
    return Child.run(kubectl, input, Duration.ofMinutes(2));
  }

  /** Kills the server and its controllers. Its etcd stays. */
  @Override
  public void close() {
    controllers.forEach(Child::close);
    controllers.clear();
    stop();
    scratch.close();
  }

  /** The server makes its own certificate as it starts, so this fails until it has. */
  private synchronized HttpClient client() {
    if (http == null) {
      try (InputStream pem = Files.newInputStream(authority())) {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        trusted.setCertificateEntry(
            "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        TrustManagerFactory trust =
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        http = Http.client().sslContext(tls).build();
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
    return http;
  }

  private static KeyPair newKeyPair() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(String type, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(type, Base64.getMimeEncoder().encodeToString(der), type);
  }
}

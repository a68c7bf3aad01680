package dev.plimsoll.k8s.internal.client;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.Kubeconfig.Entry;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.toolkit.Shell;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Logs in as kubectl does with the same kubeconfig, and refuses what kubectl refuses. The rules are
 * those of client-go's {@code tools/clientcmd}.
 *
 * <p>The files are read again for each login, so that a new token in them is found. The context and
 * the server stay those of the first reading: {@code kubectl config use-context} must not move a
 * running process to another cluster.
 */
final class KubeconfigLogins implements Login.Source {
  private final Settings settings;
  private final List<Path> paths;
  private @Nullable Kubeconfig last;
  private @Nullable ClusterRef cluster;

  KubeconfigLogins(Settings settings) {
    this.settings = settings;
    paths = settings.get(KubernetesSettings.KUBECONFIG);
  }

  @Override
  public Login logIn() {
    try {
      return logIn(read());
    } catch (MalformedException e) {
      throw invalid(e);
    }
  }

  @Override
  public synchronized ClusterRef cluster() {
    try {
      if (cluster == null) {
        cluster = clusterOf(last == null ? read() : last);
      }
      return cluster;
    } catch (MalformedException e) {
      throw invalid(e);
    }
  }

  /**
   * kubectl is given the server as well as the context, since a context can be edited, and another
   * machine may have one of the same name. It then fails to verify the server, and sends nothing.
   */
  private ClusterRef clusterOf(Kubeconfig kubeconfig) {
    ClusterRef server = ClusterRef.ofApiServer(kubeconfig.server());
    List<String> files =
        paths.stream()
            .map(path -> path.toAbsolutePath().normalize())
            .filter(
                path ->
                    Files.isRegularFile(path)
                        && !path.startsWith("/dev/fd")
                        && !path.startsWith("/dev/stdin"))
            .map(Path::toString)
            .toList();
    List<String> words = new ArrayList<>();
    if (files.size() > 1) {
      words.addAll(List.of("env", "KUBECONFIG=" + String.join(File.pathSeparator, files)));
    }
    words.add("kubectl");
    if (files.size() == 1) {
      words.add("--kubeconfig=" + files.get(0));
    }
    words.add("--context=" + kubeconfig.contextName());
    words.add("--server=" + server.server().orElseThrow());
    // With --server, kubectl forgets the kubeconfig's name for it.
    kubeconfig
        .cluster()
        .text("tls-server-name")
        .ifPresent(name -> words.add("--tls-server-name=" + name));
    settings.find(KubernetesSettings.IMPERSONATE).ifPresent(user -> words.add("--as=" + user));
    settings
        .find(KubernetesSettings.IMPERSONATE_GROUPS)
        .orElse(List.of())
        .forEach(group -> words.add("--as-group=" + group));
    return server.withContext(kubeconfig.contextName(), Shell.join(words));
  }

  private PlimsollException invalid(MalformedException e) {
    return new PlimsollException(
        INVALID_INPUT, Kubeconfig.names(paths) + " is not a valid kubeconfig: " + e.getMessage());
  }

  private synchronized Kubeconfig read() {
    last =
        last == null
            ? Kubeconfig.read(paths, settings.find(KubernetesSettings.CONTEXT))
            : reread(last);
    return last;
  }

  private Kubeconfig reread(Kubeconfig known) {
    if (!paths.stream().filter(Files::exists).allMatch(Files::isRegularFile)) {
      return known; // A pipe can be read only once.
    }
    try {
      Kubeconfig fresh = Kubeconfig.read(paths, Optional.of(known.contextName()));
      return fresh.server().equals(known.server()) ? fresh : known;
    } catch (PlimsollException | MalformedException e) {
      return known; // The file has gone, or is being rewritten.
    }
  }

  private Login logIn(Kubeconfig kubeconfig) {
    Entry cluster = kubeconfig.cluster();
    Login login = Login.at(kubeconfig.server());
    login.config.setNamespace(kubeconfig.namespace());
    if (cluster.fields().get("disable-compression").isTrue()) {
      login.config.getCustomHeaders().put("Accept-Encoding", "identity");
    }
    if (cluster.has("proxy-url")) {
      login.config.setHttpProxy(cluster.required("proxy-url"));
      login.config.setHttpsProxy(cluster.required("proxy-url"));
    } else {
      login.useProxyIn(settings);
    }
    impersonate(login, kubeconfig.user());
    if (login.isSecure()) {
      trust(login, cluster);
      authenticate(login, kubeconfig.user(), cluster);
    }
    return login;
  }

  private void impersonate(Login login, Entry user) {
    Map<String, List<String>> extras = new HashMap<>();
    Entry extra = user.get("as-user-extra");
    extra.fields().members().keySet().forEach(key -> extras.put(key, extra.texts(key)));
    user.text("as").ifPresent(login.config::setImpersonateUsername);
    user.text("as-uid").ifPresent(login::impersonateUid);
    login.config.setImpersonateGroups(user.texts("as-groups").toArray(String[]::new));
    login.config.setImpersonateExtras(extras);
    login.impersonateAsIn(settings);
  }

  private static void trust(Login login, Entry cluster) {
    Optional<String> authority = cluster.pem("certificate-authority", login);
    boolean insecure = cluster.fields().get("insecure-skip-tls-verify").isTrue();
    if (insecure && authority.isPresent()) {
      throw cluster.invalid("has both a certificate authority and insecure-skip-tls-verify");
    }
    authority.ifPresent(login.config::setCaCertData);
    login.config.setTrustCerts(insecure);
    cluster.text("tls-server-name").ifPresent(login.config::setTlsServerName);
  }

  /**
   * A certificate is sent beside any token, and the server chooses between them. A credential
   * plugin runs only if there is nothing else.
   */
  private void authenticate(Login login, Entry user, Entry cluster) {
    Config config = login.config;
    Optional<String> certificate = user.pem("client-certificate", login);
    if (certificate.isPresent()) {
      config.setClientCertData(certificate.get());
      config.setClientKeyData(
          user.pem("client-key", login)
              .orElseThrow(() -> user.invalid("has a client certificate but no client-key")));
    }
    Optional<String> token = token(login, user);
    token.ifPresent(config::setOauthToken);
    user.text("username").ifPresent(config::setUsername);
    user.text("password").ifPresent(config::setPassword);
    if (token.isPresent() && (user.has("username") || user.has("password"))) {
      throw user.invalid("has both a token and a username or password");
    }
    if (user.has("exec") && user.has("auth-provider")) {
      throw user.invalid("has both exec and auth-provider");
    }
    boolean hasAuthorization = token.isPresent() || user.has("username");
    if (user.has("exec")) {
      ExecPlugin plugin = new ExecPlugin(user.get("exec"), cluster);
      if (!hasAuthorization && certificate.isEmpty()) {
        plugin.authenticate(login);
      }
    } else if (user.has("auth-provider")) {
      OidcProvider provider = new OidcProvider(user.get("auth-provider"), settings);
      if (!hasAuthorization) {
        provider.authenticate(login);
      }
    }
  }

  /** A token file comes before a token, which is used while the file is missing or empty. */
  private static Optional<String> token(Login login, Entry user) {
    Optional<String> inline = user.text("token");
    Optional<String> token =
        user.path("tokenFile")
            .map(file -> inline.isPresent() ? login.readOrEmpty(file) : login.read(file))
            .map(String::strip)
            .filter(text -> !text.isEmpty())
            .or(() -> inline);
    if (token.isEmpty() && user.has("tokenFile")) {
      throw user.get("tokenFile").invalid("names an empty file");
    }
    return token;
  }
}

package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.spi.Settings;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Where the address and the credentials come from. Neither making nor opening one does I/O. */
public final class Access {
  private final Function<Duration, Transport> open;

  private Access(Function<Duration, Transport> open) {
    this.open = open;
  }

  /**
   * Returns the kubeconfig or the service account that the settings name, if they name one.
   * fabric8's own search is not used, because it falls back to another context, or to a default
   * address, when something is missing.
   */
  public static Optional<Access> in(Settings settings) {
    if (settings.find(KubernetesSettings.KUBECONFIG).isPresent()) {
      return Optional.of(logInWith(() -> new KubeconfigLogins(settings)));
    }
    return settings
        .find(KubernetesSettings.SERVICE_HOST)
        .map(host -> logInWith(() -> () -> serviceAccount(host, settings)));
  }

  /** Returns a host's credentials, which are read at each request. Renewing them is up to it. */
  public static Access with(Config config) {
    return logInWith(() -> () -> new Login(config));
  }

  /** Returns a host's client, which stays the host's to close. */
  public static Access through(KubernetesClient client) {
    return new Access(timeout -> new HostTransport(client));
  }

  private static Access logInWith(Supplier<Login.Source> source) {
    return new Access(timeout -> new HttpTransport(source.get(), timeout));
  }

  private static Login serviceAccount(String host, Settings settings) {
    Path folder = settings.get(KubernetesSettings.SERVICE_ACCOUNT);
    Login login =
        Login.at(
            "https://"
                + (host.contains(":") ? "[" + host + "]" : host)
                + ":"
                + settings.get(KubernetesSettings.SERVICE_PORT));
    login.config.setCaCertData(login.read(folder.resolve("ca.crt")));
    login.config.setOauthToken(login.read(folder.resolve("token")).strip());
    login.config.setNamespace(login.read(folder.resolve("namespace")).strip());
    login.impersonateAsIn(settings);
    login.useProxyIn(settings);
    return login;
  }

  Transport open(Duration timeout) {
    return open.apply(timeout);
  }
}

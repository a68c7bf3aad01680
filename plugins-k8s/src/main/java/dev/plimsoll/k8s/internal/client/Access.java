package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.spi.Settings;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import java.util.function.Supplier;

/** Where the address and the credentials come from. Making one does no I/O. */
public final class Access {
  private final Supplier<Transport> open;

  private Access(Supplier<Transport> open) {
    this.open = open;
  }

  /** Returns the kubeconfig or the service account that the settings name, if they name one. */
  public static Optional<Access> in(Settings settings) {
    boolean configured =
        settings.find(KubernetesSettings.KUBECONFIG).isPresent()
            || settings.find(KubernetesSettings.SERVICE_HOST).isPresent();
    return configured
        ? Optional.of(new Access(() -> new SocketTransport(Credentials.load(settings))))
        : Optional.empty();
  }

  /**
   * Returns a host's credentials. They are never refreshed: fabric8 could turn to another
   * cluster's.
   */
  public static Access with(Config config) {
    return new Access(() -> new SocketTransport(new Credentials.Loaded(config, Optional.empty())));
  }

  /** Returns a host's client, which stays the host's to close. */
  public static Access through(KubernetesClient client) {
    return new Access(() -> new HostTransport(client));
  }

  /** Reads the credentials afresh. */
  Transport open() {
    return open.get();
  }
}

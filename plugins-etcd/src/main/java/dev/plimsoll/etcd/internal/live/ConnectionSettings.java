package dev.plimsoll.etcd.internal.live;

import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.advice.Etcdctl;
import dev.plimsoll.spi.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The addresses of a live etcd, and the credentials for it. */
record ConnectionSettings(
    List<Endpoint> endpoints,
    Optional<Path> authority,
    Optional<Identity> identity,
    Optional<Login> login,
    Timeouts timeouts) {
  record Identity(Path certificate, Path key) {}

  record Login(String name, String password) {
    @Override
    public String toString() {
      return name;
    }
  }

  /** Adds a problem for each setting that needs another that is missing. */
  static ConnectionSettings of(Settings settings, List<String> problems) {
    Optional<Path> authority = settings.find(EtcdSettings.CACERT);
    Optional<Path> certificate = settings.find(EtcdSettings.CERT);
    Optional<Path> key = settings.find(EtcdSettings.KEY);
    if (certificate.isPresent() != key.isPresent()) {
      problems.add(
          key.isEmpty()
              ? "etcd.key: is needed with etcd.cert"
              : "etcd.cert: is needed with etcd.key");
    }
    boolean tls = authority.isPresent() || certificate.isPresent();
    return new ConnectionSettings(
        settings.get(EtcdSettings.ENDPOINTS).stream()
            .map(endpoint -> endpoint.withDefaultScheme(tls))
            .toList(),
        authority,
        certificate.flatMap(c -> key.map(k -> new Identity(c, k))),
        settings.find(EtcdSettings.USER).flatMap(user -> login(user, settings, problems)),
        Timeouts.of(settings));
  }

  private static Optional<Login> login(String user, Settings settings, List<String> problems) {
    int colon = user.indexOf(':');
    Optional<Login> login =
        colon >= 0
            ? Optional.of(new Login(user.substring(0, colon), user.substring(colon + 1)))
            : settings.find(EtcdSettings.PASSWORD).map(password -> new Login(user, password));
    if (login.isEmpty()) {
      problems.add("etcd.user: has no password; give NAME:PASSWORD, or set ETCDCTL_PASSWORD");
    }
    return login;
  }

  Etcdctl etcdctl() {
    Map<String, String> variables = new HashMap<>();
    authority.ifPresent(path -> variables.put("ETCDCTL_CACERT", path.toAbsolutePath().toString()));
    identity.ifPresent(
        own -> {
          variables.put("ETCDCTL_CERT", own.certificate.toAbsolutePath().toString());
          variables.put("ETCDCTL_KEY", own.key.toAbsolutePath().toString());
        });
    login.ifPresent(user -> variables.put("ETCDCTL_USER", user.name));
    return new Etcdctl(endpoints.stream().findFirst().map(Endpoint::toString), variables);
  }
}

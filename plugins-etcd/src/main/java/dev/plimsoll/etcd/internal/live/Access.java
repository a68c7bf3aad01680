package dev.plimsoll.etcd.internal.live;

import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.advice.Etcdctl;
import dev.plimsoll.spi.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a live etcd is and how to be let in, checked for contradictions. */
record Access(
    List<Endpoint> endpoints,
    Optional<Path> authority,
    Optional<Identity> identity,
    Optional<Login> login,
    Duration dialTimeout,
    Duration requestTimeout) {
  record Identity(Path certificate, Path key) {}

  record Login(String name, String password) {
    @Override
    public String toString() {
      return name;
    }
  }

  /** Adds to the problems whatever the settings leave half said. */
  static Access of(Settings settings, List<String> problems) {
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
    Duration requestTimeout = settings.get(Settings.REQUEST_TIMEOUT);
    return new Access(
        settings.get(EtcdSettings.ENDPOINTS).stream()
            .map(endpoint -> endpoint.withDefaultScheme(tls))
            .toList(),
        authority,
        certificate.flatMap(c -> key.map(k -> new Identity(c, k))),
        settings.find(EtcdSettings.USER).flatMap(user -> login(user, settings, problems)),
        Collections.min(List.of(settings.get(EtcdSettings.DIAL_TIMEOUT), requestTimeout)),
        requestTimeout);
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
    authority.ifPresent(path -> variables.put("ETCDCTL_CACERT", path.toString()));
    identity.ifPresent(
        own -> {
          variables.put("ETCDCTL_CERT", own.certificate.toString());
          variables.put("ETCDCTL_KEY", own.key.toString());
        });
    login.ifPresent(user -> variables.put("ETCDCTL_USER", user.name));
    return new Etcdctl(variables);
  }
}

package dev.plimsoll.k8s.internal.client;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.toolkit.FileErrors;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.core5.http.HttpMessage;
import org.jspecify.annotations.Nullable;

/**
 * A server's address and one set of credentials for it, in fabric8's {@link Config}, and how long
 * they hold. One thread fills it in, and nobody changes it once it is in use.
 */
final class Login {

  /** Gets credentials afresh. It is called by one thread at a time. */
  interface Source {
    Login logIn();

    /** Returns which cluster the credentials are for. Any thread may call it. */
    default ClusterRef cluster() {
      return ClusterRef.ofApiServer(logIn().config.getMasterUrl());
    }
  }

  final Config config;
  private final Map<Path, byte[]> files = new HashMap<>();
  private Instant expiry = Instant.MAX;

  Login(Config config) {
    this.config = config;
  }

  /** Returns one that has no credentials yet. */
  static Login at(String url) {
    Config config = Config.empty();
    config.setMasterUrl(url);
    config.setCustomHeaders(new HashMap<>());
    return new Login(config);
  }

  /** Returns a file's text. The login holds only until the file changes. */
  String read(Path file) {
    try {
      return remember(file);
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.toString(), e);
    }
  }

  /** Like {@link #read}, for a file that may be missing. */
  String readOrEmpty(Path file) {
    try {
      return remember(file);
    } catch (IOException e) {
      files.put(file, new byte[0]);
      return "";
    }
  }

  private String remember(Path file) throws IOException {
    byte[] content = Files.readAllBytes(file);
    files.put(file, content);
    return new String(content, UTF_8);
  }

  void expireAt(Instant time) {
    expiry = time;
  }

  /** Requests are few and these files small, so each request can afford to compare them. */
  boolean isCurrent() {
    return Instant.now().isBefore(expiry) && files.keySet().stream().noneMatch(this::hasChanged);
  }

  /** What was read before stays in use while a file is missing, and if it was a pipe. */
  private boolean hasChanged(Path file) {
    try {
      return Files.isRegularFile(file) && !Arrays.equals(files.get(file), Files.readAllBytes(file));
    } catch (IOException e) {
      return false;
    }
  }

  /** As with kubectl's flags, each of the two settings replaces its own field and no other. */
  void impersonateAsIn(Settings settings) {
    settings.find(KubernetesSettings.IMPERSONATE).ifPresent(config::setImpersonateUsername);
    settings
        .find(KubernetesSettings.IMPERSONATE_GROUPS)
        .ifPresent(groups -> config.setImpersonateGroups(groups.toArray(String[]::new)));
    if (!isGiven(config.getImpersonateUsername()) && !impersonatedAttributes().isEmpty()) {
      throw new PlimsollException(
          INVALID_INPUT, "groups, a UID or extras can only be impersonated with a user; add --as");
    }
  }

  /** As in Go, the environment's proxy is never used for this machine itself. */
  void useProxyIn(Settings settings) {
    if (!config.getMasterUrl().matches("https?://(localhost|127\\.[\\d.]+|\\[::1])([:/].*)?")) {
      settings.find(KubernetesSettings.PROXY).ifPresent(config::setHttpsProxy);
      settings
          .find(KubernetesSettings.NO_PROXY)
          .ifPresent(hosts -> config.setNoProxy(hosts.split(",")));
    }
  }

  boolean isSecure() {
    return config.getMasterUrl().regionMatches(true, 0, "https:", 0, "https:".length());
  }

  /** Adds the headers that say who asks. As with kubectl, no secret is sent without TLS. */
  void identify(HttpMessage request) {
    if (isSecure()) {
      authorization().ifPresent(value -> request.setHeader("Authorization", value));
    }
    customHeaders().forEach(request::setHeader);
    if (isGiven(config.getImpersonateUsername())) {
      request.setHeader("Impersonate-User", config.getImpersonateUsername());
      impersonatedAttributes()
          .forEach(
              (name, values) -> {
                request.removeHeaders(name);
                values.forEach(value -> request.addHeader(name, value));
              });
    }
  }

  /** Config has no field for the UID, so it is kept as the header that it becomes. */
  void impersonateUid(String uid) {
    config.getCustomHeaders().put("Impersonate-Uid", uid);
  }

  private Map<String, List<String>> impersonatedAttributes() {
    Map<String, List<String>> headers = new HashMap<>();
    headers.put(
        "Impersonate-Uid", Stream.ofNullable(customHeaders().get("Impersonate-Uid")).toList());
    headers.put(
        "Impersonate-Group",
        Stream.of(requireNonNullElse(config.getImpersonateGroups(), new String[0]))
            .filter(Login::isGiven)
            .toList());
    Optional.ofNullable(config.getImpersonateExtras())
        .orElse(Map.of())
        .forEach((key, values) -> headers.put("Impersonate-Extra-" + ApiType.escape(key), values));
    headers.values().removeIf(List::isEmpty);
    return headers;
  }

  private Map<String, String> customHeaders() {
    return requireNonNullElse(config.getCustomHeaders(), Map.of());
  }

  private Optional<String> authorization() {
    return Optional.ofNullable(config.getOauthTokenProvider())
        .map(OAuthTokenProvider::getToken)
        .or(() -> Optional.ofNullable(config.getOauthToken()).filter(Login::isGiven))
        .or(() -> Optional.ofNullable(config.getAutoOAuthToken()).filter(Login::isGiven))
        .map(token -> "Bearer " + token)
        .or(
            () ->
                Optional.ofNullable(config.getUsername())
                    .filter(Login::isGiven)
                    .map(
                        user ->
                            HttpClientUtils.basicCredentials(
                                user, requireNonNullElse(config.getPassword(), ""))));
  }

  static boolean isGiven(@Nullable String field) {
    return field != null && !field.isEmpty();
  }
}

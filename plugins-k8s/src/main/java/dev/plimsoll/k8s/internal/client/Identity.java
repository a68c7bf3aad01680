package dev.plimsoll.k8s.internal.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.k8s.internal.KnownType;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hc.core5.http.HttpMessage;
import org.jspecify.annotations.Nullable;

/** The headers that say who asks. */
final class Identity {
  private Identity() {}

  static void addHeaders(Config config, HttpMessage request) {
    request.addHeader("User-Agent", "plimsoll");
    authorization(config).ifPresent(value -> request.addHeader("Authorization", value));
    Optional.ofNullable(config.getCustomHeaders())
        .ifPresent(headers -> headers.forEach(request::addHeader));
    if (isGiven(config.getImpersonateUsername())) {
      request.addHeader("Impersonate-User", asBytes(config.getImpersonateUsername()));
      for (String group : requireNonNullElse(config.getImpersonateGroups(), new String[0])) {
        request.addHeader("Impersonate-Group", asBytes(group));
      }
      requireNonNullElse(config.getImpersonateExtras(), Map.<String, List<String>>of())
          .forEach(
              (key, values) ->
                  values.forEach(
                      value ->
                          request.addHeader(
                              "Impersonate-Extra-" + KnownType.escape(key), asBytes(value))));
    }
  }

  private static Optional<String> authorization(Config config) {
    return Optional.ofNullable(config.getOauthTokenProvider())
        .map(OAuthTokenProvider::getToken)
        .or(() -> Optional.ofNullable(config.getOauthToken()).filter(Identity::isGiven))
        .or(() -> Optional.ofNullable(config.getAutoOAuthToken()).filter(Identity::isGiven))
        .map(token -> "Bearer " + token)
        .or(
            () ->
                Optional.ofNullable(config.getUsername())
                    .filter(user -> isGiven(user) && isGiven(config.getPassword()))
                    .map(user -> HttpClientUtils.basicCredentials(user, config.getPassword())));
  }

  /** A header is written one byte a character, and the server reads it as UTF-8. */
  private static String asBytes(String name) {
    return new String(name.getBytes(UTF_8), ISO_8859_1);
  }

  private static boolean isGiven(@Nullable String field) {
    return field != null && !field.isEmpty();
  }
}

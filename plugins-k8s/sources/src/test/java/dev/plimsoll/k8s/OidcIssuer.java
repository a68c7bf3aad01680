package dev.plimsoll.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Stands in for an OpenID Connect issuer. It honours each refresh token once, and the ID tokens
 * that it renews are so near their expiry that a client renews them again.
 */
final class OidcIssuer implements AutoCloseable {
  private final HttpsServer server;
  private final KeyPair signing;
  private final Set<String> refreshTokens = ConcurrentHashMap.newKeySet();

  OidcIssuer(Path keyStore) throws IOException {
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    try {
      signing = KeyPairGenerator.getInstance("RSA").generateKeyPair();
      char[] password = "changeit".toCharArray();
      KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
      keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys.getKeyManagers(), null, null);
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    String metadata =
        """
        {"issuer": "%s", "jwks_uri": "%1$s/keys", "token_endpoint": "%1$s/token"}
        """
            .formatted(url());
    byte[] modulus = ((RSAPublicKey) signing.getPublic()).getModulus().toByteArray();
    String keySet =
        """
        {"keys": [{"kty": "RSA", "alg": "RS256", "use": "sig", "e": "AQAB", "n": "%s"}]}
        """
            .formatted(encode(modulus));
    server.createContext("/.well-known/openid-configuration", call -> reply(call, 200, metadata));
    server.createContext("/keys", call -> reply(call, 200, keySet));
    server.createContext("/token", this::renew);
    server.start();
  }

  String url() {
    return "https://127.0.0.1:" + server.getAddress().getPort();
  }

  String idToken(String subject, long secondsToLive) {
    String claims =
        """
        {"iss": "%s", "aud": "plimsoll", "sub": "%s", "exp": %d}
        """
            .formatted(url(), subject, Instant.now().getEpochSecond() + secondsToLive);
    String signed =
        encode("{\"alg\": \"RS256\"}".getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(signing.getPrivate());
      signature.update(signed.getBytes(UTF_8));
      return signed + "." + encode(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String refreshToken() {
    String token = "r/" + UUID.randomUUID();
    refreshTokens.add(token);
    return token;
  }

  private void renew(HttpExchange call) throws IOException {
    List<String> form =
        List.of(
            URLDecoder.decode(new String(call.getRequestBody().readAllBytes(), UTF_8), UTF_8)
                .split("&"));
    String header =
        "Basic " + Base64.getEncoder().encodeToString("plimsoll:secret-in-header".getBytes(UTF_8));
    boolean knownClient =
        header.equals(call.getRequestHeaders().getFirst("Authorization"))
            || form.containsAll(List.of("client_id=plimsoll", "client_secret=secret-in-form"));
    if (knownClient
        && form.contains("grant_type=refresh_token")
        && refreshTokens.removeIf(token -> form.contains("refresh_token=" + token))) {
      reply(
          call,
          200,
          """
          {"access_token": "unused", "id_token": "%s", "refresh_token": "%s"}
          """
              .formatted(idToken("renewed", 10), refreshToken()));
    } else {
      reply(call, 400, "{\"error\": \"invalid_grant\"}");
    }
  }

  private static void reply(HttpExchange call, int status, String json) throws IOException {
    try (call) {
      call.getResponseHeaders().set("Content-Type", "application/json");
      call.sendResponseHeaders(status, 0);
      call.getResponseBody().write(json.getBytes(UTF_8));
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

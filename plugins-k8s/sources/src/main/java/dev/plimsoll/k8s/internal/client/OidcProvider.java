package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.k8s.internal.client.Kubeconfig.Entry;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.StringEntity;
import tools.jackson.core.JacksonException;

/**
 * A kubeconfig's {@code oidc} auth-provider, the only one that kubectl still has. An ID token that
 * has expired is renewed with the refresh token. An issuer may honour a refresh token only once, so
 * the new tokens are saved in the kubeconfig, as kubectl saves them.
 */
final class OidcProvider {
  /** Allows for clocks that differ. */
  private static final Duration MARGIN = Duration.ofSeconds(10);

  private final Entry config;
  private final Settings settings;
  private final String issuer;
  private final String clientId;

  OidcProvider(Entry provider, Settings settings) {
    if (!provider.required("name").equals("oidc")) {
      throw provider.invalid("is not oidc; kubectl has replaced the others by credential plugins");
    }
    this.settings = settings;
    config = provider.get("config");
    issuer = config.required("idp-issuer-url");
    clientId = config.required("client-id");
  }

  void authenticate(Login login) {
    String token =
        config
            .text("id-token")
            .filter(known -> Instant.now().isBefore(expiryOf(known)))
            .orElseGet(this::renew);
    login.config.setOauthToken(token);
    login.expireAt(expiryOf(token));
  }

  private Instant expiryOf(String token) {
    try {
      byte[] claims = Base64.getUrlDecoder().decode(token.replaceAll("^[^.]*\\.|\\.[^.]*$", ""));
      Value expiry =
          ApiClient.document(new ByteArrayInputStream(claims), Projection.of("exp")).get("exp");
      return Instant.ofEpochSecond((long) Double.parseDouble(expiry.scalar().orElse("0")))
          .minus(MARGIN);
    } catch (IOException | RuntimeException e) {
      throw config.get("id-token").invalid("is not a JWT");
    }
  }

  private String renew() {
    String refreshToken =
        config.text("refresh-token").orElseThrow(() -> failed("there is no refresh-token"));
    try {
      // Whatever could stop the saving is tried before the refresh token is spent.
      Path file = config.file().toRealPath();
      if (!Files.isRegularFile(file)
          || !Files.isWritable(file)
          || !Files.isWritable(file.resolveSibling(""))
          || !field("refresh-token").matcher(Files.readString(file)).find()) {
        throw failed("new tokens cannot be saved in " + file);
      }
      Value tokens = redeem(refreshToken);
      save(file, tokens);
      return tokens
          .get("id_token")
          .scalar()
          .orElseThrow(() -> failed("the issuer gave no id_token"));
    } catch (IOException | JacksonException | MalformedException e) {
      throw failed(ApiClient.explain(e, settings.get(Settings.REQUEST_TIMEOUT)));
    }
  }

  /** Issuers take a client's secret either in a header or in the form, and do not say which. */
  private Value redeem(String refreshToken) throws IOException {
    String endpoint =
        ask(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration", new HttpGet("/"))
            .flatMap(metadata -> metadata.get("token_endpoint").scalar())
            .orElseThrow(() -> failed("the issuer names no token endpoint"));
    String id = ApiType.escape(clientId);
    String secret = ApiType.escape(config.text("client-secret").orElse(""));
    String form = "grant_type=refresh_token&refresh_token=" + ApiType.escape(refreshToken);
    HttpPost withHeader = post(form);
    withHeader.setHeader("Authorization", HttpClientUtils.basicCredentials(id, secret));
    Optional<Value> tokens = ask(endpoint, withHeader);
    if (tokens.isEmpty()) {
      String client = "&client_id=" + id + (secret.isEmpty() ? "" : "&client_secret=" + secret);
      tokens = ask(endpoint, post(form + client));
    }
    return tokens.orElseThrow(() -> failed("the issuer refused the refresh-token; log in again"));
  }

  private static HttpPost post(String form) {
    HttpPost post = new HttpPost("/");
    post.setEntity(new StringEntity(form, ContentType.APPLICATION_FORM_URLENCODED));
    return post;
  }

  /** Returns the issuer's answer, or nothing if it refuses. */
  private Optional<Value> ask(String url, HttpUriRequestBase request) throws IOException {
    Duration timeout = settings.get(Settings.REQUEST_TIMEOUT);
    Login login = Login.at(url);
    login.useProxyIn(settings);
    config.pem("idp-certificate-authority", login).ifPresent(login.config::setCaCertData);
    request.setPath(url.replaceFirst("^[^/]*//[^/]*/*", "/"));
    try (HttpTransport transport = new HttpTransport(() -> login, timeout);
        Transport.Exchange exchange = transport.send(request, timeout, timeout)) {
      return exchange.receive(
          response ->
              response.status() == HttpURLConnection.HTTP_OK
                  ? Optional.of(ApiClient.document(response.body(), Projection.ALL))
                  : Optional.empty());
    }
  }

  /** Replaces the two values and leaves the rest of the file as it is, comments included. */
  private void save(Path file, Value tokens) throws IOException {
    String text = Files.readString(file);
    for (String name : List.of("id-token", "refresh-token")) {
      String fresh = tokens.get(name.replace('-', '_')).text();
      if (config.has(name) && !fresh.isEmpty()) {
        String quoted = '"' + fresh.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        text = field(name).matcher(text).replaceAll("$1" + Matcher.quoteReplacement(quoted));
      }
    }
    Path draft = Files.createTempFile(file.resolveSibling(""), "kubeconfig", null);
    try {
      Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Matches a field with its present value, whether plain, quoted or folded. */
  private Pattern field(String name) {
    return Pattern.compile(
        "(%s[\"']?\\s*:\\s*)(?:[>|]-\\s+)?([\"']?)%s\\2(?![^\\s,}])"
            .formatted(name, Pattern.quote(config.required(name))));
  }

  private PlimsollException failed(String why) {
    return new PlimsollException(
        PlimsollException.Code.DENIED, "cannot renew the oidc token from " + issuer + ": " + why);
  }
}

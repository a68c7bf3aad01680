package dev.plimsoll.k8s.internal.client;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.PlimsollException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a login trusts, and the certificate that it presents. */
final class Tls {
  private static final Pattern CERTIFICATE = block("CERTIFICATE");

  /** A key store needs one, even if it never leaves memory. */
  private static final String PASSWORD = "changeit";

  private final SSLSocketFactory sockets;
  private final Optional<String> serverName;
  private final boolean verifiesName;

  Tls(Config config) {
    try {
      sockets = SSLUtils.sslContext(keys(config), trust(config)).getSocketFactory();
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new PlimsollException(
          INVALID_INPUT,
          "cannot use the cluster's certificates: " + requireNonNullElse(e.getMessage(), e),
          e);
    }
    serverName = Optional.ofNullable(config.getTlsServerName()).filter(Login::isGiven);
    verifiesName = !config.isTrustCerts() && !config.isDisableHostnameVerification();
  }

  /** Shakes hands with the server, under its {@code tls-server-name} if it has one. */
  SSLSocket toServer(Socket plain, String host, int port) throws IOException {
    return to(plain, serverName.orElse(host), port);
  }

  SSLSocket to(Socket plain, String name, int port) throws IOException {
    SSLSocket socket = (SSLSocket) sockets.createSocket(plain, name, port, true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm(verifiesName ? "HTTPS" : null);
    // By itself the JDK sends no name that lacks a dot, such as `kubernetes`.
    if (name.matches("[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?")) {
      parameters.setServerNames(List.of(new SNIHostName(name)));
    }
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  /** fabric8 would trust the JDK's authorities beside the one that is named. kubectl does not. */
  private static TrustManager @Nullable [] trust(Config config)
      throws IOException, GeneralSecurityException {
    Optional<String> authorities = pem(config.getCaCertData(), config.getCaCertFile());
    if (config.isTrustCerts() || Login.isGiven(config.getTrustStoreFile())) {
      return SSLUtils.trustManagers(config);
    }
    KeyStore store = null;
    if (authorities.isPresent()) {
      store = emptyStore();
      for (Certificate authority : certificates(authorities.get())) {
        store.setCertificateEntry("authority-" + store.size(), authority);
      }
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  /**
   * The kubelet keeps a certificate and its key in one file, and openssl writes an EC key's
   * parameters first, so each is picked out by its label. The JDK reads a key in PKCS#8, whatever
   * its algorithm, and fabric8 the older forms.
   */
  private static KeyManager @Nullable [] keys(Config config)
      throws IOException, GeneralSecurityException {
    Optional<String> chain = pem(config.getClientCertData(), config.getClientCertFile());
    Optional<String> key = pem(config.getClientKeyData(), config.getClientKeyFile());
    if (chain.isEmpty() || key.isEmpty()) {
      return SSLUtils.keyManagers(config);
    }
    List<Certificate> certificates = certificates(chain.get());
    String algorithm = certificates.get(0).getPublicKey().getAlgorithm();
    Matcher pkcs8 = block("PRIVATE KEY").matcher(key.get());
    if (!pkcs8.find()) {
      return SSLUtils.keyManagers(
          blocks(CERTIFICATE, chain.get(), "certificate"),
          blocks(block("(?:RSA|EC) PRIVATE KEY"), key.get(), "unencrypted private key"),
          algorithm,
          PASSWORD,
          null,
          PASSWORD);
    }
    PKCS8EncodedKeySpec encoded =
        new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pkcs8.group(2)));
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "client",
        KeyFactory.getInstance(algorithm).generatePrivate(encoded),
        PASSWORD.toCharArray(),
        certificates.toArray(Certificate[]::new));
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, PASSWORD.toCharArray());
    return factory.getKeyManagers();
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    return store;
  }

  private static List<Certificate> certificates(String pem) throws GeneralSecurityException {
    return List.copyOf(
        CertificateFactory.getInstance("X.509")
            .generateCertificates(blocks(CERTIFICATE, pem, "certificate")));
  }

  /** A Config's data is PEM, or PEM in base64. */
  private static Optional<String> pem(@Nullable String data, @Nullable String file)
      throws IOException {
    if (data != null) {
      return Optional.of(
          data.contains("-----") ? data : new String(Base64.getMimeDecoder().decode(data), UTF_8));
    }
    return file == null ? Optional.empty() : Optional.of(Files.readString(Path.of(file)));
  }

  private static Pattern block(String type) {
    return Pattern.compile("-----BEGIN (" + type + ")-----([^-]+)-----END \\1-----");
  }

  private static InputStream blocks(Pattern block, String pem, String what)
      throws GeneralSecurityException {
    String found =
        block.matcher(pem).results().map(match -> match.group() + "\n").collect(joining());
    if (found.isEmpty()) {
      throw new GeneralSecurityException("there is no " + what + " in PEM where one is expected");
    }
    return new ByteArrayInputStream(found.getBytes(UTF_8));
  }
}

package dev.plimsoll.etcd.internal.live;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Makes a TLS context from PEM files. Keys may be PKCS#1, PKCS#8 or SEC 1 (EC). */
final class PemTls {
  private static final int LARGEST_FILE = 4 << 20;
  private static final char[] NO_PASSWORD = {};

  private PemTls() {}

  /** Reads the files afresh, so that a new connection picks up a renewed certificate. */
  static SSLContext context(ConnectionSettings settings) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          settings.identity().isPresent() ? keyManagers(settings.identity().get()) : null,
          settings.authority().isPresent() ? trustManagers(settings.authority().get()) : null,
          null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new PlimsollException(
          INVALID_INPUT, "cannot use etcd's TLS files: " + e.getMessage(), e);
    }
  }

  private static KeyManager[] keyManagers(ConnectionSettings.Identity identity)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "client",
        privateKey(identity.key()),
        NO_PASSWORD,
        certificates(identity.certificate()).toArray(Certificate[]::new));
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, NO_PASSWORD);
    return factory.getKeyManagers();
  }

  private static TrustManager[] trustManagers(Path authority)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (Certificate certificate : certificates(authority)) {
      store.setCertificateEntry("authority-" + store.size(), certificate);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  /** Avoids PKCS#12, which would spend thousands of hash rounds on a store that stays in memory. */
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  private static List<Certificate> certificates(Path file) throws GeneralSecurityException {
    List<Certificate> certificates = new ArrayList<>();
    for (Object block : blocks(file)) {
      if (block instanceof X509CertificateHolder holder) {
        certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
      }
    }
    if (certificates.isEmpty()) {
      throw new PlimsollException(INVALID_INPUT, file + " holds no PEM certificate");
    }
    return certificates;
  }

  private static PrivateKey privateKey(Path file) throws IOException {
    for (Object block : blocks(file)) {
      if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
          instanceof PrivateKeyInfo info) {
        return new JcaPEMKeyConverter().getPrivateKey(info);
      }
    }
    throw new PlimsollException(INVALID_INPUT, file + " holds no unencrypted PEM private key");
  }

  private static List<Object> blocks(Path file) {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = new String(in.readNBytes(LARGEST_FILE + 1), UTF_8);
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.toString(), e);
    }
    if (text.length() > LARGEST_FILE) {
      throw new PlimsollException(INVALID_INPUT, file + " is over 4 MiB, so it is no PEM file");
    }
    // Pasting indents a block, and editors put a byte order mark before it.
    try (PEMParser parser =
        new PEMParser(new StringReader(text.replaceAll("(?m)^[\\h\\uFEFF]+", "")))) {
      List<Object> blocks = new ArrayList<>();
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        blocks.add(block);
      }
      return blocks;
    } catch (IOException | RuntimeException e) {
      // The cause is dropped, since it quotes the file.
      throw new PlimsollException(INVALID_INPUT, file + " has a damaged PEM block");
    }
  }
}

package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.FileErrors;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.io.IOException;
import java.io.StringReader;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/**
 * The page's certificate and key. The files are looked at for each new connection, and read again
 * when either has changed. Until the two make a pair again, the earlier ones stay in use.
 */
public final class RotatingCertificate {
  private static final Logger LOG = System.getLogger(RotatingCertificate.class.getName());

  private final Path certificateFile;
  private final Path keyFile;
  private final AdvancedTlsX509KeyManager identity = new AdvancedTlsX509KeyManager();
  private final SSLContext context;
  private List<Object> versions = List.of();

  private RotatingCertificate(Path certificateFile, Path keyFile) {
    this.certificateFile = certificateFile;
    this.keyFile = keyFile;
    try {
      context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {identity}, new TrustManager[0], null);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Reads two PEM files.
   *
   * @throws PlimsollException if they cannot be used as they are now
   */
  public static RotatingCertificate read(Path certificateFile, Path keyFile) {
    RotatingCertificate files = new RotatingCertificate(certificateFile, keyFile);
    files.reloadIfChanged();
    return files;
  }

  SslContextFactory.Server forJetty() {
    SslContextFactory.Server factory =
        new SslContextFactory.Server() {
          @Override
          public void customize(SSLEngine newConnection) {
            super.customize(newConnection);
            try {
              reloadIfChanged();
            } catch (PlimsollException e) {
              LOG.log(Level.WARNING, "the page keeps its earlier certificate: " + e.getMessage());
            }
          }
        };
    factory.setSslContext(context);
    return factory;
  }

  private synchronized void reloadIfChanged() {
    List<Object> now = List.of(versionOf(certificateFile), versionOf(keyFile));
    if (!now.equals(versions)) {
      versions = now;
      X509Certificate[] chain = readChain();
      PrivateKey key = readKey();
      if (!isPair(chain[0], key)) {
        throw refuse(keyFile + " is not the key of the first certificate in " + certificateFile);
      }
      identity.updateIdentityCredentials(chain, key);
    }
  }

  /** A mounted Secret is rotated by swapping a link, which changes the file's identity. */
  private static Object versionOf(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size());
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.toString(), e);
    }
  }

  private X509Certificate[] readChain() {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (Object block : blocksOf(certificateFile)) {
        if (block instanceof X509CertificateHolder certificate) {
          chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
        }
      }
    } catch (GeneralSecurityException e) {
      throw refuse(certificateFile + " has a certificate that cannot be read");
    }
    if (chain.isEmpty()) {
      throw refuse(certificateFile + " holds no certificate in PEM");
    }
    return chain.toArray(X509Certificate[]::new);
  }

  private PrivateKey readKey() {
    for (Object block : blocksOf(keyFile)) {
      if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
          instanceof PrivateKeyInfo key) {
        try {
          return new JcaPEMKeyConverter()
              .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
              .getPrivateKey(key);
        } catch (IOException e) {
          throw refuse(keyFile + " has a key of a kind that Java cannot use");
        }
      }
    }
    throw refuse(keyFile + " holds no unencrypted private key in PEM");
  }

  private static List<Object> blocksOf(Path file) {
    String text;
    try {
      text = Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.toString(), e);
    }
    try (PEMParser pem = new PEMParser(new StringReader(text))) {
      List<Object> blocks = new ArrayList<>();
      for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
        blocks.add(block);
      }
      return blocks;
    } catch (IOException | RuntimeException e) {
      // The cause is dropped, since it may quote a key.
      throw refuse(file + " is not valid PEM");
    }
  }

  private static boolean isPair(X509Certificate certificate, PrivateKey key) {
    try {
      Signature signature =
          Signature.getInstance(
              switch (key.getAlgorithm()) {
                case "RSA" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> key.getAlgorithm();
              });
      // The JDK's Ed25519 verifies no signature of an empty message.
      byte[] message = {0};
      signature.initSign(key);
      signature.update(message);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      signature.update(message);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static PlimsollException refuse(String problem) {
    return new PlimsollException(PlimsollException.Code.INVALID_INPUT, problem);
  }
}

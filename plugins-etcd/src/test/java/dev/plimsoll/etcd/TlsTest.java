package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@RealServers
class TlsTest {
  @TempDir static Path folder;
  private static KeyPair authorityKeys;
  private static Path authority;
  private static Etcd etcd;

  @BeforeAll
  static void start() throws Exception {
    authorityKeys = keys("RSA");
    authority = file(pem(certificate("authority", authorityKeys)));
    KeyPair server = keys("RSA");
    etcd =
        Etcd.builder()
            .mutualTls(
                file(pem(certificate("server", server))), file(pem(server.getPrivate())), authority)
            .start();
    etcd.put("/registry/pods/ns/a", 5);
  }

  @AfterAll
  static void stop() {
    etcd.close();
  }

  @ParameterizedTest
  @CsvSource({"RSA,RSA PRIVATE KEY", "RSA,PRIVATE KEY", "EC,EC PRIVATE KEY", "EC,PRIVATE KEY"})
  void everyKindOfKeyIsRead(String algorithm, String label) throws Exception {
    KeyPair client = keys(algorithm);
    String key =
        pem(
            label.equals("PRIVATE KEY")
                ? new JcaPKCS8Generator(client.getPrivate(), null).generate()
                : client.getPrivate());
    assertThat(key).startsWith("-----BEGIN " + label);
    StorageSummary report = Hosts.report(as(file(pem(certificate("client", client))), file(key)));
    assertThat(report.totals().valueBytes()).isEqualTo(5);
    assertThat(report.facts().quotaBytes()).hasValue(2L << 30);
  }

  @Test
  void oneFileAsAnEditorSavesItMayHoldEverything() throws Exception {
    KeyPair client = keys("EC");
    String curve = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";
    Path both =
        file(
            "\uFEFF"
                + (pem(certificate("client", client))
                        + "a note\n"
                        + curve
                        + pem(client.getPrivate()))
                    .indent(2)
                    .replace("\n", "\r\n"));
    assertThat(Hosts.sizes(as(both, both))).hasSize(1);
  }

  @Test
  void eachMistakeIsNamed() throws Exception {
    KeyPair client = keys("RSA");
    Path certificate = file(pem(certificate("client", client)));
    Path key = file(pem(client.getPrivate()));
    assertThatThrownBy(once(etcd.endpoint())::start).hasMessageContaining("not trusted");
    assertThatThrownBy(once(etcd.endpoint()).set("etcd.cacert", authority.toString())::start)
        .hasMessageContaining("--cert");
    assertThatThrownBy(once(etcd.endpoint().replace("https", "http"))::start)
        .hasMessageContaining("needs https://");
    assertThatThrownBy(
            as(certificate, key)
                    .set("etcd.endpoints", etcd.endpoint().replace("127.0.0.1", "localhost"))
                ::start)
        .hasMessageContaining("not trusted");
    assertThatThrownBy(as(key, key)::start).hasMessage(key + " holds no PEM certificate");
    assertThatThrownBy(as(certificate, certificate)::start)
        .hasMessage(certificate + " holds no unencrypted PEM private key");
    assertThatThrownBy(as(certificate, folder.resolve("none"))::start)
        .hasMessageEndingWith("none: no such file");
  }

  /** Leaves out the scheme, which the certificates then imply. */
  private static Plimsoll.Builder as(Path certificate, Path key) {
    return once(etcd.endpoint().replace("https://", ""))
        .set("etcd.cacert", authority.toString())
        .set("etcd.cert", certificate.toString())
        .set("etcd.key", key.toString());
  }

  private static KeyPair keys(String algorithm) throws GeneralSecurityException {
    // Bouncy Castle takes seconds over an RSA key.
    KeyPairGenerator generator =
        algorithm.equals("RSA")
            ? KeyPairGenerator.getInstance(algorithm)
            : KeyPairGenerator.getInstance(algorithm, new BouncyCastleProvider());
    generator.initialize(algorithm.equals("EC") ? 256 : 2048);
    return generator.generateKeyPair();
  }

  private static X509CertificateHolder certificate(String name, KeyPair keys) throws Exception {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
            new X500Name("CN=authority"),
            BigInteger.valueOf(System.nanoTime()).abs(),
            Date.from(now.minus(Duration.ofHours(1))),
            Date.from(now.plus(Duration.ofHours(1))),
            new X500Name("CN=" + name),
            keys.getPublic())
        .addExtension(
            Extension.basicConstraints, true, new BasicConstraints(name.equals("authority")))
        .addExtension(
            Extension.subjectAlternativeName,
            false,
            new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
        .build(new JcaContentSignerBuilder("SHA256withRSA").build(authorityKeys.getPrivate()));
  }

  private static String pem(Object object) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(object);
    }
    return text.toString();
  }

  private static Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "tls", ".pem"), text);
  }
}

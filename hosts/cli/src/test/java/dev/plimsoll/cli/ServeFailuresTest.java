package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code plimsoll serve} as a process, when its heap fills and when its certificate is replaced.
 */
class ServeFailuresTest {
  @TempDir Path folder;

  private record Pair(Path certificate, Path key) {}

  /** Makes a key with an openssl command, and a certificate for it. */
  private Pair pair(String name, String keyCommand) throws IOException {
    Path key = Files.writeString(folder.resolve(name + ".key"), openssl(keyCommand));
    return new Pair(
        Files.writeString(
            folder.resolve(name + ".crt"),
            openssl(
                "req -x509 -subj /CN="
                    + name
                    + " -addext subjectAltName=IP:127.0.0.1 -key "
                    + key)),
        key);
  }

  private static String openssl(String arguments) {
    return Child.run(List.of(("openssl " + arguments).split(" ")), "", Duration.ofMinutes(1));
  }

  /** Returns the name in the certificate that a new connection is served with, and verifies. */
  private static String servedName(Served served, Path trusted) {
    return openssl(
            "s_client -verify_return_error -CAfile "
                + trusted
                + " -connect "
                + served.url("http").replace("https://", ""))
        .replaceFirst("(?s).*subject=CN ?= ?(\\w+).*", "$1");
  }

  private static void replace(Path file, Path with) throws IOException {
    Files.copy(with, file, StandardCopyOption.REPLACE_EXISTING);
  }

  @Test
  @RealServers("openssl")
  void thePageTakesEachKindOfKeyAndKeepsItsCertificateUntilARotationIsWhole() throws IOException {
    Map<String, Pair> pairs = new LinkedHashMap<>();
    pairs.put("pkcs1", pair("pkcs1", "genrsa -traditional 2048"));
    pairs.put("pkcs8", pair("pkcs8", "genpkey -algorithm RSA"));
    pairs.put("sec1", pair("sec1", "ecparam -name prime256v1 -genkey"));
    pairs.put("ecpkcs8", pair("ecpkcs8", "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384"));
    pairs.put("ed25519", pair("ed25519", "genpkey -algorithm ED25519"));
    String name = "first";
    Pair mounted = pair(name, "genrsa -traditional 2048");
    Path trusted = Files.copy(mounted.certificate, folder.resolve("trusted"));

    try (Served served =
        new Served(
            Map.of(),
            "-f",
            objects(),
            "--http-server-cert",
            mounted.certificate,
            "--http-server-key",
            mounted.key)) {
      for (Map.Entry<String, Pair> next : pairs.entrySet()) {
        Pair pair = next.getValue();
        replace(mounted.certificate, pair.certificate);
        assertThat(servedName(served, trusted)).as("with the old key").isEqualTo(name);
        Files.delete(mounted.key);
        assertThat(servedName(served, trusted)).as("with no key").isEqualTo(name);
        Files.writeString(mounted.key, Files.readString(pair.key).substring(0, 60));
        assertThat(servedName(served, trusted)).as("with half a key").isEqualTo(name);

        replace(mounted.key, pair.key);
        name = next.getKey();
        trusted = pair.certificate;
        assertThat(servedName(served, trusted)).isEqualTo(name);
      }
    }
  }

  @Test
  @RealServers("openssl")
  void filesThatCannotServeTlsAreNamedBeforeListening() throws IOException {
    Pair one = pair("one", "ecparam -name prime256v1 -genkey");
    Pair other = pair("other", "ecparam -name prime256v1 -genkey");
    Path encrypted =
        Files.writeString(
            folder.resolve("encrypted"), openssl("pkey -aes256 -passout pass:word -in " + one.key));

    serveWith(one.certificate, other.key).assertFailed(2, "other.key is not the key of");
    serveWith(one.key, one.certificate).assertFailed(2, "one.key holds no certificate");
    serveWith(one.certificate, encrypted).assertFailed(2, "no unencrypted private key");
    serveWith(one.certificate, folder.resolve("absent")).assertFailed(2, "absent");
    Run.of("serve", "--http-server-cert", one.certificate).assertFailed(2, "--http-server-key");
  }

  private static Run serveWith(Path certificate, Path key) {
    return Run.of("serve", "--http-server-cert", certificate, "--http-server-key", key);
  }

  private Path objects() throws IOException {
    return Files.writeString(
        folder.resolve("node.yaml"), "{apiVersion: v1, kind: Node, metadata: {name: a}}");
  }

  /** This has none of the launcher's flags, so it is Plimsoll that exits, and not the JVM. */
  @Test
  @RealServers("etcd")
  void aServerWhoseHeapFillsExits(Etcd etcd) throws Exception {
    try (Served served =
        new Served(
            Map.of("JAVA_TOOL_OPTIONS", "-Xmx48m -XX:+UseSerialGC"),
            "--endpoints",
            etcd.endpoint())) {
      // The ledger keeps every key, and these come to twice the heap.
      for (int n = 0; n < 200 && served.process().isAlive(); n++) {
        etcd.put("/registry/pods/default/" + n + "x".repeat(500_000), 1);
      }

      assertThat(served.process().waitFor(1, TimeUnit.MINUTES)).isTrue();
      assertThat(served.process().exitValue()).isEqualTo(2);
      assertThat(served.process().errorReader().lines()).anyMatch(line -> line.contains("-Xmx"));
    }
  }
}

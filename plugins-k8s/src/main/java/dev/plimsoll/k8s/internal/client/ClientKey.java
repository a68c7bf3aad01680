package dev.plimsoll.k8s.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * fabric8 takes a key's algorithm from its first PEM header, which PKCS#8 and openssl's EC files do
 * not tell.
 */
final class ClientKey {
  private static final Pattern BLOCK =
      Pattern.compile(
          "-----BEGIN ((?:RSA |EC )?)PRIVATE KEY-----([^-]+)-----END \\1PRIVATE KEY-----");

  private ClientKey() {}

  /** Hands the configuration the key's own block, and its algorithm. */
  static void identify(Config config) throws IOException {
    String text = config.getClientKeyData();
    if (text != null && !text.contains("-----")) {
      text = new String(Base64.getMimeDecoder().decode(text), UTF_8);
    } else if (text == null && config.getClientKeyFile() != null) {
      text = Files.readString(Path.of(config.getClientKeyFile()));
    }
    Matcher block = BLOCK.matcher(requireNonNullElse(text, ""));
    if (block.find()) {
      config.setClientKeyData(block.group() + "\n");
      config.setClientKeyAlgo(
          block.group(1).isEmpty()
              ? algorithm(Base64.getMimeDecoder().decode(block.group(2)))
              : block.group(1).strip());
    }
  }

  private static String algorithm(byte[] pkcs8) {
    try {
      return KeyFactory.getInstance("EC")
          .generatePrivate(new PKCS8EncodedKeySpec(pkcs8))
          .getAlgorithm();
    } catch (GeneralSecurityException e) {
      return "RSA";
    }
  }
}

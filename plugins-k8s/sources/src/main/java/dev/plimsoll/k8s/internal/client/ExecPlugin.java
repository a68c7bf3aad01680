package dev.plimsoll.k8s.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.k8s.internal.client.Kubeconfig.Entry;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import tools.jackson.core.JacksonException;

/**
 * Runs a kubeconfig's credential plugin. fabric8 can too, but it reads the plugin's notices as part
 * of the answer, and then goes on without credentials.
 */
final class ExecPlugin {
  /** Long enough for a person to log in through a browser. */
  private static final Duration LONGEST_RUN = Duration.ofMinutes(3);

  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String V1_BETA = V1 + "beta1";
  private static final DumpSettings AS_JSON =
      DumpSettings.builder()
          .setDefaultFlowStyle(FlowStyle.FLOW)
          .setDefaultScalarStyle(ScalarStyle.JSON_SCALAR_STYLE)
          .setWidth(Integer.MAX_VALUE)
          .build();

  private final Entry exec;
  private final Entry cluster;
  private final String command;
  private final String apiVersion;
  private final String interactiveMode;

  /** Checks the declaration, which kubectl does even if it has no need to run the plugin. */
  ExecPlugin(Entry exec, Entry cluster) {
    this.exec = exec;
    this.cluster = cluster;
    command = exec.required("command");
    apiVersion = exec.required("apiVersion");
    if (!List.of(V1, V1_BETA).contains(apiVersion)) {
      throw exec.get("apiVersion").invalid("must be " + V1 + " or " + V1_BETA);
    }
    interactiveMode =
        exec.text("interactiveMode").orElse(apiVersion.equals(V1_BETA) ? "IfAvailable" : "");
    if (!List.of("Never", "IfAvailable", "Always").contains(interactiveMode)) {
      throw exec.get("interactiveMode").invalid("must be Never, IfAvailable or Always");
    }
  }

  void authenticate(Login login) {
    try {
      accept(run(process(login)), login);
    } catch (IOException | JacksonException | MalformedException | DateTimeParseException e) {
      // The cause is dropped, since it may quote a credential.
      throw failed("did not print an ExecCredential");
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  private void accept(Value credential, Login login) {
    String printed = credential.get("apiVersion").text();
    if (!printed.isEmpty() && !printed.equals(apiVersion)) {
      throw failed("printed another apiVersion than the kubeconfig's " + apiVersion);
    }
    Value status = credential.get("status");
    String token = status.get("token").text();
    String certificate = status.get("clientCertificateData").text();
    String key = status.get("clientKeyData").text();
    if (certificate.isEmpty() != key.isEmpty() || (token.isEmpty() && key.isEmpty())) {
      throw failed("must give a token, or a certificate with its key");
    }
    login.config.setOauthToken(token);
    if (!key.isEmpty()) {
      login.config.setClientCertData(certificate);
      login.config.setClientKeyData(key);
    }
    status
        .get("expirationTimestamp")
        .scalar()
        .ifPresent(time -> login.expireAt(OffsetDateTime.parse(time).toInstant()));
  }

  private ProcessBuilder process(Login login) throws InterruptedException {
    boolean interactive = !interactiveMode.equals("Never") && inputIsTerminal();
    if (!interactive && interactiveMode.equals("Always")) {
      throw failed("needs a terminal, and standard input is not one");
    }
    List<String> line = new ArrayList<>();
    line.add(command.contains("/") ? exec.path("command").orElseThrow().toString() : command);
    line.addAll(exec.texts("args"));
    // Its notices and prompts are for the user, as under kubectl.
    ProcessBuilder builder =
        new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT);
    for (Value element : exec.fields().get("env").elements()) {
      Entry variable = new Entry(exec.file(), element);
      builder.environment().put(variable.required("name"), variable.text("value").orElse(""));
    }
    Map<String, Object> spec =
        exec.fields().get("provideClusterInfo").isTrue()
            ? Map.of("interactive", interactive, "cluster", clusterInfo(login))
            : Map.of("interactive", interactive);
    Map<String, Object> info =
        Map.of("apiVersion", apiVersion, "kind", "ExecCredential", "spec", spec);
    builder.environment().put("KUBERNETES_EXEC_INFO", new Dump(AS_JSON).dumpToString(info).strip());
    return interactive ? builder.redirectInput(ProcessBuilder.Redirect.INHERIT) : builder;
  }

  /** {@link System#console} cannot say, since it is also missing when only output is piped. */
  private static boolean inputIsTerminal() throws InterruptedException {
    try {
      ProcessBuilder test = new ProcessBuilder("test", "-t", "0");
      return test.redirectInput(ProcessBuilder.Redirect.INHERIT).start().waitFor() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  private Map<String, @Nullable Object> clusterInfo(Login login) {
    Map<String, @Nullable Object> info = new LinkedHashMap<>();
    for (String field :
        List.of(
            "server",
            "tls-server-name",
            "insecure-skip-tls-verify",
            "proxy-url",
            "disable-compression")) {
      if (cluster.has(field)) {
        cluster.fields().get(field).json().ifPresent(value -> info.put(field, value));
      }
    }
    info.values().removeIf(Boolean.FALSE::equals);
    Optional.ofNullable(login.config.getCaCertData())
        .map(pem -> Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)))
        .ifPresent(data -> info.put("certificate-authority-data", data));
    info.put(
        "config",
        cluster.fields().get("extensions").elements().stream()
            .filter(named -> named.get("name").text().equals("client.authentication.k8s.io/exec"))
            .flatMap(named -> named.get("extension").json().stream())
            .findFirst()
            .orElse(null));
    return info;
  }

  private Value run(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw failed("cannot be run; " + exec.text("installHint").orElse("is it installed?"));
    }
    try {
      process.getOutputStream().close();
      // A credential fits in the pipe, so it can be read after the process has ended.
      if (!process.waitFor(LONGEST_RUN.toSeconds(), SECONDS)) {
        throw failed("did not finish");
      }
      if (process.exitValue() != 0) {
        throw failed("failed with status " + process.exitValue());
      }
      return ApiClient.document(process.getInputStream(), Projection.ALL);
    } finally {
      process.destroyForcibly();
    }
  }

  private PlimsollException failed(String how) {
    return new PlimsollException(
        PlimsollException.Code.DENIED, "the credential plugin " + command + " " + how);
  }
}

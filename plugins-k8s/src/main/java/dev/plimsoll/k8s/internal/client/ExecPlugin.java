package dev.plimsoll.k8s.internal.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.k8s.internal.JsonTrees;
import dev.plimsoll.k8s.internal.Threads;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Runs a kubeconfig's credential plugin. fabric8 can too, but reads the plugin's notices as part of
 * its answer, and then goes on without credentials.
 */
final class ExecPlugin {
  /** Long enough for a person to log in through a browser. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private ExecPlugin() {}

  static void authenticate(Config config, ExecConfig exec, Cluster cluster) {
    String command = requireNonNullElse(exec.getCommand(), "");
    String program =
        command.contains("/") ? Credentials.besideUser(config, command).toString() : command;
    Value status =
        run(
                command,
                builder(program, exec, cluster),
                requireNonNullElse(exec.getInstallHint(), "is it installed?"))
            .get("status");
    if (status.get("token").isPresent()) {
      config.setOauthToken(status.get("token").text());
    } else if (status.get("clientKeyData").isPresent()) {
      config.setClientCertData(status.get("clientCertificateData").text());
      config.setClientKeyData(status.get("clientKeyData").text());

    } else {
      throw failed(command, "gave neither a token nor a certificate");
    }
  }

  @SuppressWarnings("SystemConsoleNull") // On JDK 22 to 24 a plugin is wrongly offered the input.
  private static ProcessBuilder builder(String program, ExecConfig exec, Cluster cluster) {
    List<String> line = new ArrayList<>(List.of(program));
    line.addAll(requireNonNullElse(exec.getArgs(), List.of()));
    // Its notices and prompts are for the user, as under kubectl.
    ProcessBuilder builder =
        new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT);
    Stream.ofNullable(exec.getEnv())
        .flatMap(List::stream)
        .forEach(
            variable ->
                builder
                    .environment()
                    .put(variable.getName(), requireNonNullElse(variable.getValue(), "")));
    boolean interactive = System.console() != null && !"Never".equals(exec.getInteractiveMode());
    Map<String, Object> spec =
        Boolean.TRUE.equals(exec.getProvideClusterInfo())
            ? Map.of("interactive", interactive, "cluster", cluster)
            : Map.of("interactive", interactive);
    builder
        .environment()
        .put(
            "KUBERNETES_EXEC_INFO",
            new KubernetesSerialization()
                .asJson(
                    Map.of(
                        "apiVersion",
                        requireNonNullElse(exec.getApiVersion(), ""),
                        "kind",
                        "ExecCredential",
                        "spec",
                        spec)));
    return interactive ? builder.redirectInput(ProcessBuilder.Redirect.INHERIT) : builder;
  }

  private static Value run(String command, ProcessBuilder builder, String installHint) {
    Process process = null;
    try {
      process = builder.start();
      process.getOutputStream().close();
      // A credential fits in the pipe, so it can be read after the process has ended.
      if (!process.waitFor(PATIENCE.toSeconds(), SECONDS) || process.exitValue() != 0) {
        throw failed(
            command,
            process.isAlive() ? "did not finish" : "failed with status " + process.exitValue());
      }
      try (JsonParser parser = JsonTrees.parser(process.getInputStream())) {
        return Value.of(
            parser.nextToken() == JsonToken.START_OBJECT
                ? JsonTrees.read(parser, Projection.of("status"))
                : null);
      }
    } catch (IOException e) {
      throw failed(command, "cannot be run; " + installHint);
    } catch (JacksonException e) {
      throw failed(command, "did not print an ExecCredential");
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    } finally {
      if (process != null) {
        process.destroyForcibly();
      }
    }
  }

  private static PlimsollException failed(String command, String how) {
    return new PlimsollException(
        PlimsollException.Code.DENIED, "the credential plugin " + command + " " + how);
  }
}

package dev.plimsoll.k8s.internal.client;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a client's configuration from the settings and from nothing else. fabric8's own discovery
 * would fall back to another context, or to a default address, when something is missing.
 */
final class Credentials {
  private Credentials() {}

  /** A configuration, and the kubeconfig's {@code tls-server-name}, for which it has no place. */
  record Loaded(Config config, Optional<String> serverName) {}

  /** Reads the files, and runs any credential plugin, afresh. */
  static Loaded load(Settings settings) {
    Config config = Config.empty();
    Optional<String> serverName = Optional.empty();
    try {
      if (settings.find(KubernetesSettings.KUBECONFIG).isPresent()) {
        serverName = given(fromKubeconfig(config, settings).getTlsServerName());
      } else {
        fromServiceAccount(config, settings);
      }
      ClientKey.identify(config);
    } catch (IOException e) {
      throw new PlimsollException(INVALID_INPUT, "cannot read the credentials: " + e, e);
    }
    settings.find(KubernetesSettings.IMPERSONATE).ifPresent(config::setImpersonateUsername);
    if (config.getHttpProxy() != null) {
      // fabric8 files a proxy-url under its own scheme, not under the server's.
      config.setHttpsProxy(config.getHttpProxy());
    } else if (config.getHttpsProxy() == null
        && !config.getMasterUrl().matches("https?://(localhost|127\\.[\\d.]+|\\[::1])([:/].*)?")) {
      settings.find(KubernetesSettings.PROXY).ifPresent(config::setHttpsProxy);
      settings
          .find(KubernetesSettings.NO_PROXY)
          .ifPresent(hosts -> config.setNoProxy(hosts.split("\\s*,\\s*")));
    }

    return new Loaded(config, serverName);
  }

  private static Optional<String> given(@Nullable String field) {
    return Optional.ofNullable(field).filter(text -> !text.isEmpty());
  }

  /** Returns the context's cluster. */
  private static Cluster fromKubeconfig(Config config, Settings settings) throws IOException {
    List<Path> named = settings.get(KubernetesSettings.KUBECONFIG);
    // As in kubectl, files in the list may be missing, and the first to define a name wins.
    List<io.fabric8.kubernetes.api.model.Config> files =
        named.stream().filter(Files::exists).map(Credentials::parse).toList();
    String where = named.stream().map(Path::toString).collect(joining(File.pathSeparator));
    if (files.isEmpty()) {
      throw new PlimsollException(INVALID_INPUT, "cannot read " + where + ": no such file");
    }
    String name =
        settings
            .find(KubernetesSettings.CONTEXT)
            .or(
                () ->
                    files.stream()
                        .map(file -> requireNonNullElse(file.getCurrentContext(), ""))
                        .filter(current -> !current.isEmpty())
                        .findFirst())
            .orElseThrow(
                () ->
                    new PlimsollException(
                        INVALID_INPUT, where + " has no current context; name one with --context"));
    NamedContext context =
        find(files.stream().map(file -> file.getContexts()), NamedContext::getName, name)
            .filter(found -> found.getContext() != null)
            .orElseThrow(
                () ->
                    new PlimsollException(
                        INVALID_INPUT, where + " has no context \"" + name + '"'));
    Cluster cluster =
        find(
                files.stream().map(file -> file.getClusters()),
                NamedCluster::getName,
                context.getContext().getCluster())
            .map(NamedCluster::getCluster)
            .filter(found -> requireNonNullElse(found.getServer(), "").matches("https?://.+"))
            .orElseThrow(
                () ->
                    new PlimsollException(
                        INVALID_INPUT, where + " has no server's URL for context \"" + name + '"'));
    Optional<AuthInfo> user =
        find(
                files.stream().map(file -> file.getUsers()),
                NamedAuthInfo::getName,
                context.getContext().getUser())
            .map(NamedAuthInfo::getUser);
    if (user.isEmpty() && given(context.getContext().getUser()).isPresent()) {
      throw new PlimsollException(
          INVALID_INPUT, where + " has no user \"" + context.getContext().getUser() + '"');
    }
    Optional<ExecConfig> exec = user.map(AuthInfo::getExec);
    user.ifPresent(own -> own.setExec(null));
    try {
      KubeConfigUtils.merge(
          config, name, files.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    } catch (RuntimeException e) {
      throw new PlimsollException(
          PlimsollException.Code.DENIED,
          "cannot get the credentials of context \"" + name + "\"; does kubectl work with it?");
    }

    exec.ifPresent(plugin -> ExecPlugin.authenticate(config, plugin, cluster));
    // Fields that fabric8 does not read.
    user.map(AuthInfo::getAs).ifPresent(config::setImpersonateUsername);
    user.map(AuthInfo::getAsGroups)
        .ifPresent(groups -> config.setImpersonateGroups(groups.toArray(String[]::new)));
    Optional<String> tokenFile = user.flatMap(own -> given(own.getTokenFile()));
    if (tokenFile.isPresent()) {
      config.setOauthToken(Files.readString(besideUser(config, tokenFile.get())).strip());
    }
    return cluster;
  }

  /** A user's paths are relative to the file that defines the user. */
  static Path besideUser(Config config, String path) {
    return Optional.ofNullable(config.getFileWithAuthInfo())
        .map(file -> file.toPath().toAbsolutePath().resolveSibling(path))
        .orElse(Path.of(path));
  }

  private static <T> Optional<T> find(
      Stream<@Nullable List<T>> lists, Function<T, String> nameOf, @Nullable String name) {
    return lists
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .filter(entry -> Objects.equals(nameOf.apply(entry), name))
        .findFirst();
  }

  private static io.fabric8.kubernetes.api.model.Config parse(Path file) {
    try {
      if (!Files.isRegularFile(file)) {
        return KubeConfigUtils.parseConfigFromString(Files.readString(file));
      }
      return Files.size(file) == 0
          ? new io.fabric8.kubernetes.api.model.Config()
          : KubeConfigUtils.parseConfig(file.toFile());
    } catch (IOException | RuntimeException e) {
      // The cause is dropped, since a parser quotes the line, which may be a credential.
      throw new PlimsollException(
          INVALID_INPUT,
          file
              + (Files.isReadable(file)
                  ? " is not a valid kubeconfig; `kubectl config view` says why"
                  : " cannot be read: permission denied"));
    }
  }

  private static void fromServiceAccount(Config config, Settings settings) throws IOException {
    Path folder = settings.get(KubernetesSettings.SERVICE_ACCOUNT);
    String host = settings.get(KubernetesSettings.SERVICE_HOST);
    config.setMasterUrl(
        "https://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + settings.get(KubernetesSettings.SERVICE_PORT));
    config.setCaCertFile(folder.resolve("ca.crt").toString());
    config.setOauthToken(Files.readString(folder.resolve("token")).strip());
    config.setNamespace(Files.readString(folder.resolve("namespace")).strip());
  }
}

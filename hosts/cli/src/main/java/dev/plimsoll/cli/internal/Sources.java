package dev.plimsoll.cli.internal;

import dev.plimsoll.cli.internal.SettingOrigins.Origin;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.Listers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Turns a command line into the settings of a Plimsoll. A flag beats {@code --set}, which beats the
 * environment, which beats the settings file. That holds for the choice of source too.
 */
final class Sources {
  private static final String KUBEADM_PKI = "/etc/kubernetes/pki/etcd/";
  private static final String STORAGE_PROVIDER = "storage.provider";
  private static final String LISTER_PROVIDER = "lister.provider";
  private static final String API_SERVER = "kubernetes";
  private static final String SNAPSHOT = "etcd-snapshot";
  private static final String NONE = "none";
  private static final String SNAPSHOT_NAMESPACE = "etcd.snapshot-namespace";
  private static final String NAMESPACE = "kubernetes.namespace";
  private static final String OWN_NAMESPACE = "kubernetes.own-namespace";

  private static final String THROUGH_API_SERVER = "kubernetes.storage";
  private static final String FILES = "files.paths";
  private static final String SNAPSHOT_FILE = "etcd.snapshot";
  private static final String ENDPOINTS = "etcd.endpoints";
  private static final List<String> CLUSTER =
      Flags.API_SERVER.stream().flatMap(flag -> flag.settings().stream()).toList();

  /** These say which cluster is read, so the last of two is not just taken. */
  private static final Set<String> CHOOSING =
      Set.of(
          "kubernetes.kubeconfig",
          "kubernetes.context",
          FILES,
          ENDPOINTS,
          SNAPSHOT_FILE,
          "etcd.revision",
          "etcd.prefix",
          LISTER_PROVIDER,
          STORAGE_PROVIDER);

  private final Invocation call;
  private final Plimsoll.Builder builder;
  private final SettingOrigins origins;
  private final Map<String, Setting<?>> declared = new HashMap<>();
  private final Map<String, String> bySet = new LinkedHashMap<>();
  private final Map<String, String> byFlag = new LinkedHashMap<>();

  Sources(Invocation call) {
    this.call = call;
    Plimsoll.coreSettings().forEach(setting -> declared.put(setting.name(), setting));
    call.catalog()
        .plugins()
        .forEach(
            plugin -> plugin.settings().forEach(setting -> declared.put(setting.name(), setting)));
    builder = call.catalog().builder().environment(call.terminal().environment());
    Optional.ofNullable(call.terminal().environment().get("HOME"))
        .map(home -> Path.of(home, ".kube", "config"))
        .filter(Files::exists)
        .ifPresent(usual -> setDefault("kubernetes.kubeconfig", usual.toString()));
    for (String pair : call.all(Flags.SET)) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        throw PlimsollException.invalidArgument("--set takes KEY=VALUE");
      }
      String name = pair.substring(0, equals);
      if (bySet.put(name, pair.substring(equals + 1)) != null && CHOOSING.contains(name)) {
        throw givenTwice("--set " + name);
      }
    }
    if (call.has(Flags.KUBEADM)) {
      byFlag.putAll(
          Map.of(
              "etcd.endpoints",
              "https://127.0.0.1:2379",
              "etcd.cacert",
              KUBEADM_PKI + "ca.crt",
              "etcd.cert",
              KUBEADM_PKI + "healthcheck-client.crt",
              "etcd.key",
              KUBEADM_PKI + "healthcheck-client.key"));
    }
    for (Flag flag : call.values().keySet()) {
      if (call.all(flag).size() > 1 && choosesAlone(flag)) {
        throw givenTwice(flag.toString());
      }
      flag.settings().forEach(setting -> byFlag.put(setting, settingOf(flag)));
    }
    origins =
        new SettingOrigins(
            declared,
            byFlag,
            bySet,
            call.terminal().environment(),
            call.find(Flags.CONFIG).map(Path::of).map(ConfigFile::read).orElse(Map.of()));
    // There is one etcd, however it is read, as the flag for both says.
    origins
        .text("etcd.quota-bytes")
        .ifPresent(quota -> setDefault("kubernetes.quota-bytes", quota));
    if (!origins.has(SNAPSHOT_FILE)) {
      call.refuse(List.of(Flags.REVISION), "without --snapshot");
    }
    if (call.all(Flags.FILENAME).contains("-")
        && call.find(Flags.SNAPSHOT).equals(Optional.of("-"))) {
      throw PlimsollException.invalidArgument("standard input cannot be both -f and --snapshot");
    }
  }

  /** Returns whether a flag says which cluster is read, and its values do not add up. */
  private static boolean choosesAlone(Flag flag) {
    return flag.equals(Flags.CONFIG)
        || (flag.settings().stream().anyMatch(CHOOSING::contains)
            && !List.of(Flags.FILENAME, Flags.ENDPOINTS).contains(flag));
  }

  private static PlimsollException givenTwice(String what) {
    return PlimsollException.invalidArgument(
        what + " is given more than once; a command reads one cluster, so keep one");
  }

  private String settingOf(Flag flag) {
    String last = call.find(flag).orElseThrow();
    if (flag.equals(Flags.FILENAME) || flag.equals(Flags.AS_GROUP)) {
      // One to a line, so that a name may hold a comma.
      return String.join("\n", call.all(flag)) + "\n";
    }
    if (flag.equals(Flags.REQUEST_TIMEOUT)) {
      // As in kubectl, a bare number is seconds, and 0 is no limit.
      return last.matches("0+[smh]?") ? "24h" : last.replaceFirst("^\\d+$", "$0s");
    }
    return flag.equals(Flags.ENDPOINTS) ? String.join(",", call.all(flag)) : last;
  }

  Sources set(String name, String value) {
    byFlag.put(name, value);
    return this;
  }

  /** Sets what anything that the user says overrides. */
  void setDefault(String name, String value) {
    if (declared.containsKey(name)) {
      builder.defaults(Map.of(name, value));
    }
  }

  /**
   * Chooses the source of objects, once that of storage is chosen.
   *
   * @param alone whether the flags of the API server cannot be meant for storage
   */
  Sources readObjects(boolean alone) {
    boolean live = isLive();
    // Files that lie over a source are no rival of it.
    Stream<String> others = live ? Stream.of(SNAPSHOT_FILE) : Stream.of(FILES, SNAPSHOT_FILE);
    Origin strongest = origins.strongestOf(Stream.concat(CLUSTER.stream(), others).toList());
    Predicate<Origin> picks =
        origin -> origin.isCommandLine() || (origin == strongest && origin != Origin.NOWHERE);
    boolean files = picks.test(origins.of(FILES)) && !live;
    boolean cluster = picks.test(origins.strongestOf(CLUSTER));
    boolean snapshot = hasSnapshotFlag() || picks.test(origins.of(SNAPSHOT_FILE));
    if (files && (alone || hasSnapshotFlag())) {
      call.refuse(Flags.API_SERVER, "to files; add --live to lay them over that cluster");
    }
    if (!origins.has(FILES)) {
      call.refuse(List.of(Flags.LIVE), "without -f");
    }
    boolean withoutStorage = alone && NONE.equals(byFlag.get(STORAGE_PROVIDER));
    if (withoutStorage && hasSnapshotFlag()) {
      call.refuse(Flags.API_SERVER, "to a snapshot");
      if (files) {
        call.refuse(
            List.of(Flags.FILENAME), "beside a snapshot; add --live to lay the files over it");
      }
      return set(LISTER_PROVIDER, SNAPSHOT);
    }
    if (withoutStorage
        && (!origins.has(SNAPSHOT_FILE) || ((files || cluster) && strongest.isCommandLine()))) {
      call.refuse(List.of(Flags.ETCD_PREFIX), "without --snapshot");
    }
    // Off the command line, what would rank first anyway is left to rank among the plugins' own.
    if (files) {
      if (strongest.isCommandLine()) {
        choose(LISTER_PROVIDER, "files", strongest);
      }
    } else if (snapshot && !cluster) {
      choose(LISTER_PROVIDER, SNAPSHOT, strongest);
    } else if (strongest.isCommandLine() || origins.has(FILES)) {
      choose(LISTER_PROVIDER, API_SERVER, strongest);
    }
    return this;
  }

  /** A revision is of a snapshot, even where only the settings file names one. */
  private boolean hasSnapshotFlag() {
    return byFlag.containsKey(SNAPSHOT_FILE) || call.has(Flags.REVISION);
  }

  /**
   * Chooses the source of storage.
   *
   * @param alone whether objects are not read too, for which the flags of the API server could be
   *     meant
   */
  Sources readStorage(boolean alone) {
    boolean snapshot = hasSnapshotFlag();
    boolean liveEtcd = byFlag.containsKey(ENDPOINTS);
    if (snapshot && liveEtcd) {
      throw PlimsollException.invalidArgument("give either --snapshot or a live etcd, not both");
    }
    if (snapshot) {
      call.refuse(Flags.ETCD_LOGIN, "to a snapshot");
    }
    if ((snapshot || liveEtcd) && alone) {
      call.refuse(Flags.API_SERVER, "when etcd itself is read");
    }
    if (snapshot || liveEtcd) {
      set(STORAGE_PROVIDER, snapshot ? SNAPSHOT : "etcd");
    } else if (alone && Flags.API_SERVER.stream().anyMatch(call::has)) {
      set(STORAGE_PROVIDER, API_SERVER);
    } else {
      chooseStorageBySettings(alone);
    }
    return this;
  }

  /** Chooses where the providers' own ranks would let a weaker setting win. */
  private void chooseStorageBySettings(boolean alone) {
    Origin snapshot = origins.of(SNAPSHOT_FILE);
    Origin endpoints = origins.of(ENDPOINTS);
    Origin etcd = snapshot.beats(endpoints) ? snapshot : endpoints;
    Origin rival =
        origins.isInEnvironment(ENDPOINTS) && !etcd.isCommandLine() ? Origin.ENVIRONMENT : etcd;
    Origin cluster = origins.strongestOf(CLUSTER);
    if (alone && rival != Origin.NOWHERE && cluster.beats(rival)) {
      choose(STORAGE_PROVIDER, API_SERVER, cluster);
    } else if (snapshot != endpoints && (etcd.isCommandLine() || origins.has(SNAPSHOT_FILE))) {
      choose(STORAGE_PROVIDER, snapshot == etcd ? SNAPSHOT : "etcd", etcd);
    }
  }

  /**
   * Returns whether the user asks for storage. Another tool's variable may name another cluster's.
   */
  boolean namesAStore() {
    return origins.has(ENDPOINTS)
        || hasSnapshotFlag()
        || call.has(Flags.QUOTA)
        || bySet.containsKey(THROUGH_API_SERVER);
  }

  /**
   * Chooses the store that {@link #namesAStore} found, which is not to stand in for the objects.
   */
  Sources readStorageBesideObjects() {
    if (hasSnapshotFlag()) {
      call.refuse(Flags.API_SERVER, "to a snapshot");
    } else if (!origins.has(ENDPOINTS) && !origins.has(SNAPSHOT_FILE)) {
      if (call.has(Flags.FILENAME) && !isLive()) {
        call.refuse(List.of(Flags.QUOTA), "to files");
      }
      return allowStorageThroughApiServer().set(STORAGE_PROVIDER, API_SERVER);
    }
    return readStorage(false);
  }

  /** Lets storage be read through the API server, Secrets included, if no etcd is configured. */
  Sources allowStorageThroughApiServer() {
    setDefault(THROUGH_API_SERVER, "true");
    return this;
  }

  Sources withoutStorage() {
    return set(STORAGE_PROVIDER, NONE);
  }

  /** A plugin's resolver may still list objects, but only those of the store that is read. */
  Sources withObjectsOfTheStore() {
    return set(LISTER_PROVIDER, "as-storage");
  }

  /**
   * Says which namespaces to read.
   *
   * @param ownByDefault whether a live cluster is read only in the context's, as kubectl would
   */
  Sources inNamespaces(boolean ownByDefault) {
    Optional<String> namespace = namespace();
    if (call.has(Flags.ALL_NAMESPACES)) {
      bySet.remove(NAMESPACE);
      builder.unset(NAMESPACE);
      bySet.remove(SNAPSHOT_NAMESPACE);
      builder.unset(SNAPSHOT_NAMESPACE);
    }
    namespace.ifPresent(name -> set(NAMESPACE, name).set(SNAPSHOT_NAMESPACE, name));
    if (ownByDefault && !call.has(Flags.ALL_NAMESPACES) && !isLive()) {
      setDefault(OWN_NAMESPACE, "true");
      return this;
    }
    return set(OWN_NAMESPACE, "false");
  }

  /**
   * Reads all of a store, in which -n only picks rows; but a user who has just that namespace gets
   * it.
   */
  Sources inWholeStore() {
    inNamespaces(false);
    byFlag.remove(NAMESPACE);
    byFlag.remove(SNAPSHOT_NAMESPACE);
    namespace()
        .filter(name -> name.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"))
        .ifPresent(name -> set("kubernetes.fallback-namespace", name));
    return this;
  }

  private Optional<String> namespace() {
    Optional<String> namespace = call.find(Flags.NAMESPACE).filter(name -> !name.isEmpty());
    if (namespace.isPresent()) {
      call.refuse(List.of(Flags.ALL_NAMESPACES), "together with -n");
    }
    return namespace;
  }

  /** Returns whether files are to lie over a cluster. */
  private boolean isLive() {
    return origins.has(FILES)
        && origins.text("files.live").orElse("").strip().matches("(?i)true|yes|on|1");
  }

  /**
   * A provider that is named outranks one that is only implied in the same place or a weaker one.
   * One that {@code --set} names gives way only to the flags that name a source of objects.
   */
  private void choose(String setting, String provider, Origin implied) {
    boolean byAFlag =
        Stream.of(Flags.FILENAME, Flags.LIVE, Flags.KUBECONFIG).anyMatch(call::has)
            && setting.equals(LISTER_PROVIDER)
            && (implied.isCommandLine() || !provider.equals(SNAPSHOT));
    if (byAFlag || (!bySet.containsKey(setting) && implied.beats(origins.of(setting)))) {
      set(setting, provider);
    }
  }

  Plimsoll.Builder builder() {
    builder.defaults(origins.byFile());
    bySet.forEach(builder::set);
    byFlag.forEach(
        (name, value) -> {
          if (declared.containsKey(name)) {
            builder.set(name, value);
          }
        });
    return builder;
  }

  /** Refuses the flags that turn out to be for a source other than the one in use. */
  static void refuseUnused(Invocation call, Optional<Listers> listers, Optional<ClusterRef> store) {
    if (store.filter(ClusterRef::isApiServer).isPresent()) {
      List<Flag> forEtcd =
          call.values().keySet().stream()
              .filter(
                  flag ->
                      !flag.equals(Flags.QUOTA)
                          && flag.settings().stream().anyMatch(name -> name.startsWith("etcd.")))
              .toList();
      call.refuse(
          forEtcd, "through the API server; give etcd itself with --endpoints or --snapshot");
    }
    if (call.has(Flags.RECURSIVE)
        && listers.isPresent()
        && !call.has(Flags.FILENAME)
        && listers.get().coverage().isExhaustive()) {
      call.refuse(List.of(Flags.RECURSIVE), "without -f");
    }
  }
}

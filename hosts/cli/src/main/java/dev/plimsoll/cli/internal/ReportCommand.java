package dev.plimsoll.cli.internal;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.Storage;
import dev.plimsoll.server.SavedPage;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.toolkit.Names;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The command of any report, made from its declaration alone. */
record ReportCommand(Report report) implements Command {
  private static final int FAILS = 1;
  private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);

  private static final String HOW_TO_GIVE_A_CLUSTER =
      """
      Say which cluster to read:
        --kubeconfig FILE       a live one (or KUBECONFIG, ~/.kube/config, or a pod's own credentials)
        -f FILE|DIR|-           dumps or manifests
        --snapshot FILE|DIR|-   an etcd backup
      or try `plimsoll demo`.\
      """;

  private static final String HOW_TO_GIVE_A_STORE =
      """
      Say which etcd to read:
        --kubeconfig FILE                                        through its API server (or KUBECONFIG)
        --endpoints URL [--cacert FILE --cert FILE --key FILE]   a live one (or ETCDCTL_ENDPOINTS)
        --kubeadm                                                on a kubeadm control-plane node
        --snapshot FILE|DIR|-                                    a snapshot, or a data folder
      or try `plimsoll demo`.\
      """;

  @Override
  public String name() {
    return report.name();
  }

  @Override
  public String description() {
    return report.description();
  }

  @Override
  public Map<String, String> examples() {
    return report.examples();
  }

  private boolean readsStorage() {
    return report.reads(Report.Source.STORAGE);
  }

  private boolean readsObjects() {
    return report.reads(Report.Source.OBJECTS);
  }

  @Override
  public List<Flag> flags() {
    List<Flag> none = List.of();
    boolean hasNamespaces = readsObjects() || report.options().contains(Option.NAMESPACE);
    return Flags.concat(
        report.options().stream().map(Flag::of).toList(),
        report.failOn().map(this::failOnFlag).stream().toList(),
        readsStorage() && !report.is(Report.Trait.ON_DEMAND) ? WatchMode.FLAGS : none,
        hasNamespaces ? List.of(Flags.NAMESPACE, Flags.ALL_NAMESPACES) : none,
        readsObjects() ? Flags.FILES : none,
        readsObjects() || readsStorage() ? Flags.API_SERVER : none,
        readsStorage() || report.is(Report.Trait.OPTIONAL_STORAGE) ? Flags.ETCD : none,
        readsObjects() ? Flags.SNAPSHOTS : none,
        List.of(Output.FORMAT, Output.NO_HEADERS),
        readsObjects() ? List.of(Output.LABEL_COLUMNS) : none,
        Flags.SETTINGS);
  }

  private Flag failOnFlag(Report.FailOn usual) {
    return Flag.of(
            "--fail-on SEVERITY",
            "Exit 1 from this on: error, warning or never (" + Names.of(usual) + ").")
        .offering(Names.all(Report.FailOn.class));
  }

  @Override
  public int run(Invocation call) throws InterruptedException {
    Output output = new Output(call, Optional.of(report));
    Arguments arguments = output.fit(arguments(call));
    Report.FailOn threshold = threshold(call);
    Predicate<Result> fails = failure(threshold);
    Optional<WatchMode> watch = WatchMode.of(call, output);
    if (output.isPage()) {
      call.refuse(
          Flags.concat(
              report.options().stream()
                  .filter(option -> option.setting().isEmpty())
                  .map(Flag::of)
                  .toList(),
              WatchMode.FLAGS),
          "to -o html, which holds everything at one moment");
    }
    Sources sources = new Sources(call);
    boolean withStorage =
        readsStorage() || (report.is(Report.Trait.OPTIONAL_STORAGE) && sources.namesAStore());
    try (Plimsoll plimsoll =
        choose(sources, withStorage, call)
            .set(Settings.FOLLOW.name(), String.valueOf(watch.isPresent()))
            .builder()
            .startInBackground()) {
      awaitSources(plimsoll, withStorage, call);
      if (watch.isPresent()) {
        return watch.get().run(plimsoll, report, arguments, fails) ? FAILS : 0;
      }
      Result result = plimsoll.reports().run(report, arguments, call.terminal()::progress);
      if (output.isPage()) {
        printPage(SavedPage.of(plimsoll, report), call.terminal());
      } else {
        output.print(result, plimsoll);
      }
      if (threshold != Report.FailOn.NEVER) {
        result
            .unjudged()
            .forEach(what -> call.terminal().warn("--fail-on could not judge everything: " + what));
      }
      if (fails.test(result)) {
        output.explainFailure(result);
        return FAILS;
      }
      if (threshold != Report.FailOn.NEVER && !result.isComplete()) {
        throw couldNotLook(result);
      }
      return 0;
    } finally {
      call.terminal().progress("");
    }
  }

  /** What was not looked at might have failed it. */
  private static PlimsollException couldNotLook(Result result) {
    Optional<Reason> crash =
        result.gaps().stream().filter(gap -> gap.code().equals(Reason.PLUGIN_FAILED)).findFirst();
    return new PlimsollException(
        crash.isPresent()
            ? PlimsollException.Code.PLUGIN_FAILED
            : PlimsollException.Code.UNAVAILABLE,
        "an incomplete answer does not pass, except with --fail-on never"
            + crash.map(gap -> ": " + gap.message()).orElse(""));
  }

  /** Half a page is of no use to any reader, so here even a closed pipe is a failure. */
  private static void printPage(String page, Terminal terminal) {
    terminal.out().print(page);
    if (terminal.out().checkError()) {
      throw Terminal.cutOff();
    }
  }

  Arguments arguments(Invocation call) {
    Map<String, List<String>> given = new HashMap<>();
    for (Option<?> option : report.options()) {
      List<String> values = call.all(Flag.of(option));
      if (!values.isEmpty() && !(option.equals(Option.NAMESPACE) && values.contains(""))) {
        given.put(option.name(), values);
      }
    }
    return Arguments.parse(report, given);
  }

  private Report.FailOn threshold(Invocation call) {
    Report.FailOn usual = report.failOn().orElse(Report.FailOn.NEVER);
    try {
      return call.find(failOnFlag(usual))
          .map(text -> Names.parse(Report.FailOn.class, text))
          .orElse(usual);
    } catch (IllegalArgumentException e) {
      throw PlimsollException.invalidArgument("--fail-on: " + e.getMessage());
    }
  }

  private static Predicate<Result> failure(Report.FailOn threshold) {
    return switch (threshold) {
      case ERROR -> result -> result.severity() == Severity.ERROR;
      case WARNING -> result -> result.severity() != Severity.NONE;
      case NEVER -> result -> false;
    };
  }

  private Sources choose(Sources sources, boolean withStorage, Invocation call) {
    if (readsStorage()) {
      sources.readStorage(!readsObjects()).allowStorageThroughApiServer();
    } else if (withStorage) {
      sources.readStorageBesideObjects();
    } else {
      call.refuse(Flags.ETCD_LOGIN, "without --endpoints");
      sources.withoutStorage();
    }
    if (report.is(Report.Trait.NARROWS)) {
      sources.setDefault("kubernetes.narrow", "true");
    }
    if (report.is(Report.Trait.WHOLE_CLUSTER) && readsObjects()) {
      return sources.readObjects(!readsStorage()).inWholeStore();
    }
    return readsObjects()
        ? sources
            .readObjects(!readsStorage())
            .inNamespaces(!readsStorage() && !report.is(Report.Trait.ALL_NAMESPACES))
        : sources.withObjectsOfTheStore().inWholeStore();
  }

  private void awaitSources(Plimsoll plimsoll, boolean withStorage, Invocation call) {
    Optional<Listers> listers =
        readsObjects()
            ? Optional.of(orSayHow(plimsoll::listers, HOW_TO_GIVE_A_CLUSTER))
            : Optional.empty();
    Optional<Storage> storage =
        withStorage
            ? Optional.of(orSayHow(plimsoll::storage, HOW_TO_GIVE_A_STORE))
            : Optional.empty();
    Sources.refuseUnused(call, listers, storage.map(Storage::cluster));
    while (storage.isPresent() && !storage.get().awaitPicture(PROGRESS_EVERY)) {
      OptionalDouble done = storage.get().progress();
      call.terminal()
          .progress(
              "Reading "
                  + storage.get().status().name()
                  + "... "
                  + (done.isPresent()
                      ? Unit.SHARE.format(done) + " " + Unit.bar(done.getAsDouble(), 30)
                      : ""));
    }
    call.terminal().progress(listers.isPresent() ? "Reading the cluster..." : "");
  }

  private static <T> T orSayHow(Supplier<T> source, String how) {
    try {
      return source.get();
    } catch (PlimsollException e) {
      throw new PlimsollException(e.code(), e.getMessage() + "\n" + how, e);
    }
  }

  /**
   * Asks the cluster for namespaces and names, but never waits long, and never reads standard
   * input.
   */
  @Override
  public List<String> complete(Flag flag, String typed, Invocation earlier) {
    Optional<Option<?>> option =
        report.options().stream().filter(one -> Flag.of(one).equals(flag)).findFirst();
    boolean namespaces = flag.equals(Flags.NAMESPACE);
    if (!flag.choices().isEmpty()
        || earlier.all(Flags.FILENAME).contains("-")
        || earlier.all(Flags.SNAPSHOT).contains("-")
        || !(namespaces || (option.isPresent() && readsObjects()))) {
      return flag.choices();
    }
    Sources sources =
        new Sources(earlier)
            .withoutStorage()
            .readObjects(false)
            .set(Settings.FOLLOW.name(), "false");
    sources.setDefault(Settings.REQUEST_TIMEOUT.name(), "3s");
    try (Plimsoll plimsoll =
        (namespaces ? sources : sources.inNamespaces(true)).builder().start()) {
      return namespaces
          ? namespacesOf(plimsoll.listers())
          : plimsoll.reports().complete(report, option.orElseThrow(), arguments(earlier), typed);
    }
  }

  /** Files seldom hold their Namespaces, so there each object's own counts too. */
  private static List<String> namespacesOf(Listers listers) {
    Stream<String> names =
        listers.lister(ResourceKind.of("", "Namespace"), Projection.NONE).all().stream()
            .map(KubeObject::name);
    Stream<String> used =
        listers.coverage().isExhaustive()
            ? Stream.empty()
            : listers.types().stream()
                .flatMap(type -> listers.lister(type.kind(), Projection.NONE).all().stream())
                .map(KubeObject::namespace);
    return Stream.concat(names, used).toList();
  }
}

package dev.plimsoll.k8s.simulation.internal.admission;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.Quota;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The ResourceQuotas of one run. Those of a namespace follow its pods once they have been
 * consulted.
 */
public final class QuotaAccounts implements Cluster.Listener {
  private static final String OF_CLASS = ".storageclass.storage.k8s.io/";
  private static final Quantity ONE = Quantity.parse("1");

  /** One bound of one quota. */
  public static final class Line {
    public final Quota quota;
    public final String key;
    public final Quantity hard;
    private Quantity used = Quantity.ZERO;
    private Quantity needed = Quantity.ZERO;

    private Line(Quota quota, String key, Quantity hard) {
      this.quota = quota;
      this.key = key;
      this.hard = hard;
    }

    public Quantity used() {
      return used;
    }

    /** Returns the lowest bound that would have let everything in that was let in. */
    public Quantity needed() {
      return needed;
    }

    /** Returns what is said of a pod that it refuses. */
    public String refusal() {
      return "%s allows only %s of %s".formatted(quota.object().ref(), hard, key);
    }

    private void add(Quantity cost) {
      used = used.plus(cost);
      needed = cost.signum() > 0 ? needed.max(used) : needed;
    }

    private Optional<Reason> whyNot(Quantity cost) {
      return cost.signum() > 0 && used.plus(cost).compareTo(hard) > 0
          ? Optional.of(ForecastCode.QUOTA_EXCEEDED.because(refusal()))
          : Optional.empty();
    }
  }

  private final Cluster cluster;
  private final Picture picture;
  private final Claims claims;
  private final Map<String, List<Line>> lines = new TreeMap<>();
  private final Set<String> withClaimsCounted = new HashSet<>();
  private final Map<Resident, Quota.Charge> charged = new HashMap<>();
  private final Supplier<ListMultimap<String, Resident>> podsAtFirst;

  public QuotaAccounts(Cluster cluster, Claims claims) {
    this.cluster = cluster;
    this.claims = claims;
    picture = cluster.picture;
    podsAtFirst =
        Suppliers.memoize(() -> Multimaps.index(cluster.residents(), pod -> pod.pod().namespace()));
  }

  /** Returns every bound that has been consulted. */
  public List<Line> lines() {
    return lines.values().stream().flatMap(List::stream).toList();
  }

  private Optional<List<Quota>> quotasOf(String namespace) {
    return picture.read(
        List.of("ResourceQuotas in", namespace),
        () ->
            picture.lister(Quota.KIND, Quota.FIELDS).inNamespace(namespace).stream()
                .map(Quota::of)
                .toList());
  }

  private List<Line> linesOf(String namespace) {
    return cluster.chance.waives(Chance.Waiver.EVERYTHING)
        ? List.of()
        : lines.computeIfAbsent(namespace, this::open);
  }

  /**
   * Files may lack pods that the quota's controller has counted, so there its count is the floor.
   */
  private List<Line> open(String namespace) {
    List<Line> opened = new ArrayList<>();
    for (Quota quota : quotasOf(namespace).orElse(List.of())) {
      new TreeMap<>(quota.hard()).forEach((key, hard) -> opened.add(new Line(quota, key, hard)));
    }
    if (opened.isEmpty()) {
      return opened;
    }
    List<Resident> pods = podsAtFirst.get().get(namespace);
    pods.stream()
        .filter(QuotaAccounts::counts)
        .forEach(pod -> charged.put(pod, Quota.Charge.of(pod.pod())));
    List<Quota.Charge> now = pods.stream().map(charged::get).filter(Objects::nonNull).toList();
    List<Quota.Charge> read =
        picture.isExhaustive()
            ? List.of()
            : pods.stream()
                .map(pod -> Quota.Charge.of(requireNonNull(pod.entry).draft().pod()))
                .toList();
    for (Line line : opened) {
      Quantity unseen =
          picture.isExhaustive()
              ? Quantity.ZERO
              : ResourceLists.amount(line.quota.used(), line.key)
                  .minus(line.quota.total(read, line.key));
      line.used = line.quota.total(now, line.key).plus(unseen.max(Quantity.ZERO));
    }
    return opened;
  }

  /** A pod that no kubelet is left to end stops counting when its grace period is over. */
  private static boolean counts(Resident pod) {
    Node node = pod.node();
    return pod.isActive() || (node != null && !node.state().isNotReady());
  }

  /** Returns why a quota refuses a new pod. */
  Optional<Reason> whyNot(Draft draft, Story story) {
    Pod pod = draft.pod();
    List<Line> own = linesOf(pod.namespace());
    if (cluster.chance.waives(Chance.Waiver.EVERYTHING)) {
      return Optional.empty();
    }
    if (quotasOf(pod.namespace()).isEmpty() && !draft.admitted()) {
      Reason doubt = ForecastCode.ADMISSION_UNKNOWN.because("the ResourceQuotas could not be read");
      story.doubt(doubt);
      return Optional.of(doubt).filter(any -> !cluster.chance.hopes(doubt));
    }
    if (own.isEmpty()) {
      return Optional.empty();
    }
    Quota.Charge charge = Quota.Charge.of(pod);
    return own.stream()
        .filter(line -> line.quota.covers(charge))
        .flatMap(
            line ->
                unstated(line, pod)
                    .or(() -> unlessWaived(line.whyNot(line.quota.cost(charge, line.key))))
                    .stream())
        .findFirst();
  }

  private Optional<Reason> unlessWaived(Optional<Reason> refusal) {
    return refusal.filter(any -> !cluster.chance.waives(Chance.Waiver.QUOTAS));
  }

  /** A quota on CPU or memory refuses a pod in which a container does not state that amount. */
  private static Optional<Reason> unstated(Line line, Pod pod) {
    String resource = Quota.resourceOf(line.key);
    if (!ResourceLists.COMPUTE.contains(resource) || pod.shape().hasPodLevelResources()) {
      return Optional.empty();
    }
    return pod.shape().allContainers().stream()
        .filter(
            one ->
                !(line.key.startsWith(Quota.LIMITS) ? one.spec().limits() : one.spec().requests())
                    .containsKey(resource))
        .findFirst()
        .map(
            one ->
                ForecastCode.POD_REFUSED.because(
                    "%s bounds %s, which container %s does not state"
                        .formatted(line.quota.object().ref(), line.key, one.name())));
  }

  /** Counts a pod that has been admitted. */
  void charge(Resident pod) {
    List<Line> own = linesOf(pod.pod().namespace());
    if (!own.isEmpty()) {
      Quota.Charge charge = Quota.Charge.of(pod.pod());
      charged.put(pod, charge);
      own.forEach(line -> line.add(line.quota.cost(charge, line.key)));
    }
  }

  /** Gives a pod other resources, and returns why a quota would refuse that. */
  public Optional<Reason> resize(Resident pod, Pod resized) {
    List<Line> own = linesOf(resized.namespace());
    Quota.Charge before = charged.get(pod);
    cluster.resize(pod, resized);
    Optional<Reason> refusal = Optional.empty();
    if (before != null) {
      Quota.Charge after = Quota.Charge.of(resized);
      charged.put(pod, after);
      for (Line line : own) {
        Quantity more = line.quota.cost(after, line.key).minus(line.quota.cost(before, line.key));
        refusal = refusal.or(() -> unlessWaived(line.whyNot(more)));
        line.add(more);
      }
    }
    return refusal;
  }

  @Override
  public void deleted(Resident pod, boolean wasReady, Optional<Story> need) {
    if (!counts(pod)) {
      gone(pod);
    }
  }

  @Override
  public void gone(Resident pod) {
    Quota.Charge charge = charged.remove(pod);
    if (charge != null) {
      linesOf(pod.pod().namespace())
          .forEach(line -> line.used = line.used.minus(line.quota.cost(charge, line.key)));
    }
  }

  /** Makes a claim, unless a quota refuses it, and returns why. */
  public Optional<Reason> createClaim(String namespace, String name, Value spec) {
    List<Line> own =
        linesOf(namespace).stream()
            .filter(line -> line.quota.scopes().isEmpty() && isOnClaims(line.key))
            .toList();
    if (!own.isEmpty() && withClaimsCounted.add(namespace)) {
      List<Value> existing =
          picture
              .read(List.of("claims in", namespace), () -> claims.specsIn(namespace))
              .orElse(List.of());
      own.forEach(
          line ->
              line.used =
                  line.used.max(
                      existing.stream()
                          .map(one -> cost(one, line.key))
                          .reduce(Quantity.ZERO, Quantity::plus)));
    }
    Optional<Reason> refusal =
        own.stream()
            .flatMap(line -> unlessWaived(line.whyNot(cost(spec, line.key))).stream())
            .findFirst();
    if (refusal.isEmpty()) {
      own.forEach(line -> line.add(cost(spec, line.key)));
      claims.make(namespace, name, spec);
    }
    return refusal;
  }

  private static boolean isOnClaims(String key) {
    return key.endsWith("requests.storage") || key.endsWith("persistentvolumeclaims");
  }

  private Quantity cost(Value claim, String key) {
    if (key.contains(OF_CLASS)
        && !key.startsWith(
            picture.read(List.of("class of", claim.json()), () -> claims.classOf(claim)).orElse("")
                + OF_CLASS)) {
      return Quantity.ZERO;
    }
    return key.endsWith("requests.storage")
        ? Quantity.from(claim.at("resources.requests.storage")).orElse(Quantity.ZERO)
        : ONE;
  }
}

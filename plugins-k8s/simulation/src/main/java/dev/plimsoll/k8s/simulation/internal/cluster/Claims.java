package dev.plimsoll.k8s.simulation.internal.cluster;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The claims of one run: those that exist and those that are made, and the volumes that they get.
 */
public final class Claims {
  public static final ResourceKind KIND = ResourceKind.of("", "PersistentVolumeClaim");

  private static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";
  private static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
  private static final Projection FIELDS =
      Projection.of("metadata.deletionTimestamp", "spec")
          .and(Projection.annotations(BIND_COMPLETED, SELECTED_NODE));
  private static final ResourceKind CSI_NODE = ResourceKind.of("storage.k8s.io", "CSINode");
  private static final Projection CSI_NODE_FIELDS =
      Projection.of("spec.drivers.name", "spec.drivers.allocatable");
  private static final ResourceKind CSI_DRIVER = ResourceKind.of("storage.k8s.io", "CSIDriver");
  private static final Projection CSI_DRIVER_FIELDS =
      Projection.of("spec.storageCapacity", "spec.attachRequired");
  private static final Index<String> FREE_BY_CLASS =
      volume ->
          volume.field("status.phase").text().matches("|Pending|Available")
                  && !volume.field("metadata.deletionTimestamp").isPresent()
              ? List.of(volume.field("spec.storageClassName").text())
              : List.of();

  /** What is known of one claim. It has a volume, waits for a node, or has an obstacle. */
  public static final class Claim {
    public final String name;
    private Set<String> modes = Set.of();
    private @Nullable Volume volume;
    private @Nullable StorageClass waitsIn;
    private List<Volume> offers = List.of();
    private String selectedNode = "";
    private @Nullable Reason obstacle;
    private @Nullable Reason doubt;

    private Claim(String name) {
      this.name = name;
    }

    private Claim unusable(ForecastCode code, String why) {
      obstacle = code.because(why);
      return this;
    }

    private Claim doubted(ForecastCode code, String why) {
      doubt = code.because(why);
      return this;
    }

    public Optional<Volume> volume() {
      return Optional.ofNullable(volume);
    }

    public boolean waits() {
      return volume == null && waitsIn != null;
    }

    /** Returns why the scheduler refuses every pod that has it. */
    public Optional<Reason> obstacle() {
      return Optional.ofNullable(obstacle);
    }

    /** Returns what is not known of it. */
    public Optional<Reason> doubt() {
      return Optional.ofNullable(doubt);
    }

    public boolean hasOnlyMode(String mode) {
      return modes.equals(Set.of(mode));
    }

    /** Returns the driver that attaches its volume, or empty. */
    public String driver() {
      return volume != null ? volume.driver() : waitsIn != null ? waitsIn.provisioner() : "";
    }
  }

  private final Cluster cluster;
  private final Picture picture;
  private final Map<String, Claim> claims = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  public Claims(Cluster cluster) {
    this.cluster = cluster;
    picture = cluster.picture;
  }

  public List<Claim> of(Draft pod) {
    return pod.claims().stream().distinct().map(name -> find(pod.pod().namespace(), name)).toList();
  }

  private Claim find(String namespace, String name) {
    return claims.computeIfAbsent(
        namespace + "/" + name,
        first ->
            guarded(
                name,
                claim ->
                    existing(namespace, name)
                        .map(object -> read(claim, object))
                        .orElseGet(() -> missing(claim, "claim " + name))));
  }

  private Optional<KubeObject> existing(String namespace, String name) {
    return picture.lister(KIND, FIELDS).get(namespace, name);
  }

  /** Returns whether a controller would find a claim there already. */
  public boolean exists(String namespace, String name) {
    Claim known = claims.get(namespace + "/" + name);
    return (known != null && (known.volume != null || known.waitsIn != null))
        || picture
            .read(List.of("claim", namespace, name), () -> existing(namespace, name).isPresent())
            .orElse(true);
  }

  /** Returns the specs of a namespace's claims, as they were read. */
  public List<Value> specsIn(String namespace) {
    return picture.lister(KIND, FIELDS).inNamespace(namespace).stream()
        .map(claim -> claim.field("spec"))
        .toList();
  }

  /** Returns the name of the class that a new claim would have, or empty. */
  public String classOf(Value spec) {
    return spec.get("storageClassName")
        .scalar()
        .or(
            () ->
                StorageClass.defaultOf(picture.lister(StorageClass.KIND, StorageClass.FIELDS).all())
                    .map(KubeObject::name))
        .orElse("");
  }

  /** Makes a claim, as a StatefulSet or an ephemeral volume does. */
  public void make(String namespace, String name, Value spec) {
    claims.put(
        namespace + "/" + name, guarded(name, claim -> unbound(claim, namespace, spec, false)));
  }

  private Claim guarded(String name, UnaryOperator<Claim> reading) {
    Reason gap;
    try {
      return reading.apply(new Claim(name));
    } catch (PlimsollException e) {
      gap = Reason.of(e);
    } catch (MalformedException e) {
      gap = new Reason(Reason.MALFORMED, "claim " + name + " or its volume: " + e.getMessage(), "");
    }
    picture.addGap(gap);
    return new Claim(name).doubted(ForecastCode.VOLUME_UNKNOWN, gap.message());
  }

  private Claim missing(Claim claim, String what) {
    return picture.isExhaustive()
        ? claim.unusable(ForecastCode.CLAIM_UNUSABLE, what + " does not exist")
        : claim.doubted(ForecastCode.VOLUME_UNKNOWN, what + " is not in the files");
  }

  private Claim read(Claim claim, KubeObject object) {
    if (object.field("metadata.deletionTimestamp").isPresent()) {
      return claim.unusable(
          ForecastCode.CLAIM_UNUSABLE, "claim " + claim.name + " is being deleted");
    }
    Value spec = object.field("spec");
    String volume = spec.get("volumeName").scalar().orElse("");
    if (volume.isEmpty()) {
      claim.selectedNode = object.annotation(SELECTED_NODE).orElse("");
      return unbound(
          claim, object.namespace(), spec, object.origin().isEmpty() || !picture.isExhaustive());
    }
    claim.modes = textsOf(spec.get("accessModes"));
    // A claim that somebody wrote into a file lacks the mark of the controller that binds it.
    if (object.annotation(BIND_COMPLETED).isEmpty() && object.origin().isEmpty()) {
      claim.doubted(
          ForecastCode.UNBOUND_CLAIM,
          "claim " + claim.name + " names a volume, but is not bound to it yet");
    }
    claim.volume = volumes().get("", volume).map(Volume::of).orElse(null);
    return claim.volume != null ? claim : missing(claim, "volume " + volume);
  }

  private Lister volumes() {
    return picture.lister(Volume.KIND, Volume.FIELDS);
  }

  /**
   * Does what the volume controller would.
   *
   * @param stored whether it has had its chance already, as a claim in the cluster has
   */
  private Claim unbound(Claim claim, String namespace, Value spec, boolean stored) {
    claim.modes = textsOf(spec.get("accessModes"));
    List<KubeObject> classes = picture.lister(StorageClass.KIND, StorageClass.FIELDS).all();
    Optional<String> named = spec.get("storageClassName").scalar();
    Optional<KubeObject> found =
        named.isEmpty()
            ? StorageClass.defaultOf(classes)
            : classes.stream().filter(one -> one.name().equals(named.get())).findAny();
    if (found.isEmpty()
        && classes.isEmpty()
        && !picture.isExhaustive()
        && !named.equals(Optional.of(""))) {
      return claim.doubted(
          ForecastCode.UNBOUND_CLAIM,
          "claim " + claim.name + " has no volume yet, and the files have no storage classes");
    }
    StorageClass storage =
        found.map(StorageClass::of).orElseGet(() -> StorageClass.missing(named.orElse("")));
    claim.offers = offers(claim, namespace, spec, storage.name());
    if (storage.waits()) {
      claim.waitsIn = storage;
      return driverSays(storage.provisioner(), "storageCapacity", false)
          ? claim.doubted(
              ForecastCode.UNBOUND_CLAIM,
              "whether "
                  + storage.provisioner()
                  + " has room for claim "
                  + claim.name
                  + " is not modelled")
          : claim;
    }
    Optional<Volume> offer =
        claim.offers.stream().filter(volume -> !taken.contains(volume.name())).findFirst();
    if (offer.isPresent()) {
      give(claim, offer.get());
      return stored
          ? claim.doubted(
              ForecastCode.UNBOUND_CLAIM,
              "claim " + claim.name + " has not been bound, although a volume seems to suit it")
          : claim;
    }
    return provisionAtOnce(claim, storage, stored);
  }

  /** The provisioner does not know where the pod will run, and picks a zone by itself. */
  private Claim provisionAtOnce(Claim claim, StorageClass storage, boolean stored) {
    List<Node> served = cluster.nodes().stream().filter(storage::provisionsFor).toList();
    if (served.isEmpty()) {
      return claim.unusable(
          ForecastCode.UNBOUND_CLAIM,
          "claim %s has no volume, none is free, and %s"
              .formatted(
                  claim.name,
                  storage.name().isEmpty()
                      ? "it has no storage class"
                      : "class " + storage.name() + " makes none"));
    }
    claim.volume =
        Volume.provisioned(
            claim.name, served.get(cluster.chance.pick(served.size())), storage.provisioner());
    boolean seenToWork = !stored && driversOf(served.get(0)).containsKey(storage.provisioner());
    return seenToWork
        ? claim
        : claim.doubted(
            ForecastCode.UNBOUND_CLAIM,
            "claim " + claim.name + " waits for " + storage.provisioner() + " to make its volume");
  }

  /**
   * Returns the volumes that could be bound to a claim: one that is kept for it, or the smallest
   * first.
   */
  private List<Volume> offers(Claim claim, String namespace, Value spec, String storageClass) {
    Quantity wanted = Quantity.from(spec.at("resources.requests.storage")).orElse(Quantity.ZERO);
    LabelSelector labels =
        spec.get("selector").isPresent()
            ? LabelSelector.from(spec.get("selector"))
            : LabelSelector.EVERYTHING;
    List<KubeObject> fitting =
        volumes().by(FREE_BY_CLASS, storageClass).stream()
            .filter(volume -> sizeOf(volume).compareTo(wanted) >= 0)
            .filter(volume -> modeOf(volume.field("spec")).equals(modeOf(spec)))
            .filter(volume -> textsOf(volume.field("spec.accessModes")).containsAll(claim.modes))
            .toList();
    List<KubeObject> kept =
        fitting.stream()
            .filter(
                volume ->
                    volume.field("spec.claimRef.name").text().equals(claim.name)
                        && volume.field("spec.claimRef.namespace").text().equals(namespace))
            .toList();
    Stream<KubeObject> free =
        cluster.chance.shuffled(fitting).stream()
            .filter(
                volume ->
                    !volume.field("spec.claimRef").isPresent() && labels.matches(volume.labels()))
            .sorted(comparing(Claims::sizeOf));
    return (kept.isEmpty() ? free : kept.stream()).map(Volume::of).toList();
  }

  private static Quantity sizeOf(KubeObject volume) {
    return Quantity.from(volume.field("spec.capacity.storage")).orElse(Quantity.ZERO);
  }

  private static String modeOf(Value spec) {
    return spec.get("volumeMode").scalar().orElse("Filesystem");
  }

  private static Set<String> textsOf(Value list) {
    return list.elements().stream().map(Value::text).collect(toSet());
  }

  /** Returns the volume that each waiting claim would get on a node, unless one would get none. */
  public Optional<List<Volume>> volumesOn(Node node, List<Claim> waiting) {
    List<Volume> chosen = new ArrayList<>();
    for (Claim claim : waiting) {
      StorageClass storage = requireNonNull(claim.waitsIn);
      Optional<Volume> volume =
          claim.offers.stream()
              .filter(
                  offer ->
                      !taken.contains(offer.name())
                          && !chosen.contains(offer)
                          && offer.affinity().admits(node.state()))
              .findFirst()
              .or(
                  () ->
                      Optional.of(node)
                          .filter(storage::provisionsFor)
                          .map(any -> Volume.provisioned(claim.name, node, storage.provisioner())));
      if (volume.isEmpty()
          || !(claim.selectedNode.isEmpty() || claim.selectedNode.equals(node.name()))) {
        return Optional.empty();
      }
      chosen.add(volume.get());
    }
    return Optional.of(chosen);
  }

  /** Gives the waiting claims of a pod the volumes that they get on its node. */
  public void bind(Draft pod, Node node) {
    List<Claim> waiting = of(pod).stream().filter(Claim::waits).toList();
    volumesOn(node, waiting)
        .ifPresent(volumes -> Streams.forEachPair(waiting.stream(), volumes.stream(), this::give));
  }

  private void give(Claim claim, Volume volume) {
    claim.volume = volume;
    taken.add(volume.name());
  }

  /** Returns how many volumes each of a node's drivers can attach. */
  public Map<String, Long> driversOf(Node node) {
    String name = node.host.object().name();
    return picture
        .read(
            List.of("CSINode", name),
            () ->
                picture.lister(CSI_NODE, CSI_NODE_FIELDS).get("", name).stream()
                    .flatMap(found -> found.field("spec.drivers").elements().stream())
                    .collect(
                        toMap(
                            driver -> driver.get("name").text(),
                            driver ->
                                driver.at("allocatable.count").integer().orElse(Long.MAX_VALUE),
                            Math::min)))
        .orElse(Map.of());
  }

  /** Returns whether a driver's volumes are attached to one node at a time. */
  public boolean attaches(String driver) {
    return !driver.isEmpty() && driverSays(driver, "attachRequired", true);
  }

  private boolean driverSays(String driver, String field, boolean otherwise) {
    return picture
        .read(
            List.of("CSIDriver", driver, field),
            () ->
                picture
                    .lister(CSI_DRIVER, CSI_DRIVER_FIELDS)
                    .get("", driver)
                    .map(found -> found.field("spec." + field))
                    .filter(Value::isPresent)
                    .map(Value::isTrue)
                    .orElse(otherwise))
        .orElse(otherwise);
  }
}

package dev.plimsoll.benchmarks.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.core.JsonParser;

/**
 * A lister source that holds no objects, but generates a type's when it is listed. It reports a
 * change on the caller's own thread, so that all of its cost is measured.
 */
public final class MemoryCluster implements ListerSource {
  public static final int SHOP_REPLICAS = 3;

  private record Watch(Projection fields, ListerSink sink) {}

  private final Consumer<Generator> recipe;
  private final Map<ResourceKind, ResourceType> types = new HashMap<>();
  private final Map<ResourceKind, Watch> watches = new ConcurrentHashMap<>();

  /** The recipe is followed again for each list. */
  public MemoryCluster(Consumer<Generator> recipe) {
    this.recipe = recipe;
    forEach(draft -> types.computeIfAbsent(draft.kind().anyVersion(), any -> typeOf(draft)));
  }

  /** Describes a type as discovery would, which also says whether it has replicas. */
  private static ResourceType typeOf(Generator.Draft draft) {
    ResourceKind kind = draft.kind();
    ResourceType builtIn = ApiType.index(StandardTypes.ALL).get(kind);
    return builtIn != null
        ? builtIn
        : ResourceType.of(kind, StandardTypes.plural(kind.kind()), !draft.namespace().isEmpty());
  }

  public static MemoryCluster of(int pods) {
    return new MemoryCluster(
        generator ->
            IntStream.range(0, pods / Generator.PODS_IN_NAMESPACE)
                .forEach(generator::addNamespace));
  }

  /** Like {@link #of}, but no two pods have the same requests, and each has more rules to meet. */
  public static MemoryCluster varied(int pods) {
    return new MemoryCluster(
        generator ->
            IntStream.range(0, pods / Generator.PODS_IN_NAMESPACE)
                .forEach(generator.varied()::addNamespace));
  }

  /** Writes every object to a file, as a stream of JSON documents. */
  public void writeTo(Path file) throws IOException {
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
      forEach(draft -> out.println(json(draft)));
      if (out.checkError()) {
        throw new IOException("cannot write " + file);
      }
    }
  }

  /** Returns Deployments of three pods, all in namespace {@code shop}. The first few have VPAs. */
  public static MemoryCluster ofShop(int workloads, int vpas) {
    return new MemoryCluster(
        generator ->
            IntStream.range(0, workloads)
                .forEach(n -> generator.addWorkload("shop", n, SHOP_REPLICAS, n < vpas)));
  }

  /** Returns a builder with the Kubernetes plugin's resolvers over this source. */
  public Plimsoll.Builder builder() {
    return Plimsoll.builder().plugin(new KubernetesPlugin()).plugin(new Offer(this));
  }

  /** Goes through every object, as it was before any change. */
  public void forEach(Consumer<Generator.Draft> action) {
    recipe.accept(new Generator(to(action)));
  }

  /** Returns one type's objects, as they were before any change. */
  public List<Generator.Draft> drafts(ResourceKind kind) {
    List<Generator.Draft> drafts = new ArrayList<>();
    forEach(
        draft -> {
          if (draft.kind().anyVersion().equals(kind)) {
            drafts.add(draft);
          }
        });
    return drafts;
  }

  /** Returns a target that gives objects the UIDs that they have here. */
  public static Generator.Target to(Consumer<Generator.Draft> action) {
    return draft -> {
      action.accept(draft);
      return uidOf(draft);
    };
  }

  private static String uidOf(Generator.Draft draft) {
    return UUID.nameUUIDFromBytes((draft.kind().kind() + "/" + draft.name()).getBytes(UTF_8))
        .toString();
  }

  /** Returns an object as an API server would send it. */
  public static String json(Generator.Draft draft) {
    String status = draft.status().get();
    StringBuilder json = new StringBuilder(draft.json());
    if (!status.isEmpty()) {
      json.insert(json.length() - 1, ", \"status\": " + status);
    }
    return json.insert(
            json.indexOf("\"name\""),
            "\"namespace\": \"" + draft.namespace() + "\", \"uid\": \"" + uidOf(draft) + "\", ")
        .toString();
  }

  /** Decodes what is wanted of an object, as a watch would. Its type must have been listed. */
  public Value decode(ResourceKind kind, byte[] json) {
    return decode(json, fieldsOf(kind));
  }

  /** Returns what is wanted of a type that has been listed. */
  public Projection fieldsOf(ResourceKind kind) {
    return requireNonNull(watches.get(kind)).fields;
  }

  /** Returns where a type's changes go, once it has been listed. */
  public ListerSink sink(ResourceKind kind) {
    return requireNonNull(watches.get(kind)).sink;
  }

  /** Reports that an object was created or changed, if its type is watched. */
  public void put(Generator.Draft draft) {
    Watch watch = watches.get(draft.kind().anyVersion());
    if (watch != null) {
      watch.sink.put(decode(json(draft).getBytes(UTF_8), watch.fields));
    }
  }

  @Override
  public List<ResourceType> types() {
    return List.copyOf(types.values());
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return Optional.ofNullable(types.get(kind.anyVersion()));
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    ListerSink.Relist list = sink.relist();
    if (types.containsKey(kind)) {
      forEach(
          draft -> {
            if (draft.kind().anyVersion().equals(kind)) {
              list.add(decode(json(draft).getBytes(UTF_8), fields));
            }
          });
    }
    watches.put(kind, new Watch(fields, sink));
    list.commit();
    return () -> {};
  }

  private static Value decode(byte[] json, Projection fields) {
    try (JsonParser parser = JsonTrees.parser(new ByteArrayInputStream(json))) {
      parser.nextToken();
      return Value.of(JsonTrees.read(parser, fields));
    }
  }

  private record Offer(ListerSource cluster) implements Plugin, ListerProvider {
    @Override
    public String name() {
      return "memory";
    }

    @Override
    public List<ListerProvider> listers() {
      return List.of(this);
    }

    @Override
    public Optional<ListerSource> source(Settings settings) {
      return Optional.of(cluster);
    }
  }
}

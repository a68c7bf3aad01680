package dev.plimsoll.benchmarks.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.k8s.internal.BuiltInTypes;
import dev.plimsoll.k8s.internal.JsonTrees;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A lister source that holds the generator's objects as text, and reports a change on the caller's
 * own thread, so that all of its cost is measured.
 */
public final class MemoryCluster implements Generator.Target, ListerSource {
  private final Random random = new Random(1);
  private final Map<ResourceKind, ResourceType> types = new HashMap<>();
  private final Map<ResourceKind, Map<String, String>> objects = new HashMap<>();
  private final Map<ResourceKind, ListerSink> sinks = new ConcurrentHashMap<>();
  private final Map<ResourceKind, Projection> wanted = new ConcurrentHashMap<>();

  public static MemoryCluster of(int pods) {
    MemoryCluster cluster = new MemoryCluster();
    IntStream.range(0, pods / Generator.PODS_IN_NAMESPACE)
        .forEach(new Generator(cluster)::addNamespace);
    return cluster;
  }

  /** Returns a builder with the Kubernetes plugin's resolvers over this source. */
  public Plimsoll.Builder builder() {
    return Plimsoll.builder().plugin(new KubernetesPlugin()).plugin(new Offer(this));
  }

  @Override
  public String create(ResourceKind kind, String namespace, String json, String status) {
    String uid = new UUID(random.nextLong(), random.nextLong()).toString();
    ObjectNode object = (ObjectNode) JsonMapper.shared().readTree(json);
    object.withObjectProperty("metadata").put("namespace", namespace).put("uid", uid);
    if (!status.isEmpty()) {
      object.set("status", JsonMapper.shared().readTree(status));
    }
    String plural = BuiltInTypes.plural(kind.kind());
    types.putIfAbsent(kind.anyVersion(), ResourceType.of(kind, plural, !namespace.isEmpty()));
    objects
        .computeIfAbsent(kind.anyVersion(), any -> new LinkedHashMap<>())
        .put(object.at("/metadata/name").asString(), object.toString());
    return uid;
  }

  /** Returns an object with one more label, decoded as a watch would deliver it. */
  public Value labelled(ResourceKind kind, String name, String value) {
    String json = requireNonNull(requireNonNull(objects.get(kind)).get(name));
    return decode(
        json.replaceFirst("\"labels\":\\{", "$0\"version\":\"" + value + "\","),
        requireNonNull(wanted.get(kind)));
  }

  /** Returns where a type's changes go, once it has been listed. */
  public ListerSink sink(ResourceKind kind) {
    return requireNonNull(sinks.get(kind));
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
    objects.getOrDefault(kind, Map.of()).values().forEach(json -> list.add(decode(json, fields)));
    list.commit();
    sinks.put(kind, sink);
    wanted.put(kind, fields);
    return () -> {};
  }

  private static Value decode(String json, Projection fields) {
    try (JsonParser parser = JsonTrees.parser(new ByteArrayInputStream(json.getBytes(UTF_8)))) {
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

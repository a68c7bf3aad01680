package dev.plimsoll.core.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Checks the packed table against a plain model: a sorted map of the JSON that was given. */
class PackedObjectsTest {
  private static final Projection FIELDS = Projection.of("spec.a", "spec.b.a", "spec.c", "status");
  private static final Index<Object> BY_STATUS =
      object -> object.field("status").json().stream().toList();

  /** "an" and "c0" have one hash, and the long ones do not fit a delta. */
  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "aa",
          "aba",
          "an",
          "c0",
          "é",
          "日本",
          "\ud83d",
          "2026-01-01T00:00:00Z",
          "2026-03-01T10:00:07Z",
          "123e4567-e89b-12d3-a456-426614174000",
          "2039-19-39T29:59:59Z",
          "2040-01-01T00:00:00Z",
          "2026-01-01T00:00:60Z",
          "1926-01-01T00:00:00Z",
          "2026-01-01 00:00:00Z",
          "123E4567-E89B-12D3-A456-426614174000",
          "123e4567-e89b-12d3-a456-42661417400-",
          "x".repeat(253),
          "x".repeat(254),
          "x".repeat(600),
          "x".repeat(300) + "y" + "x".repeat(300));

  private static final List<Object> OTHERS =
      List.of(0, 1, 1L, -1, Long.MIN_VALUE, 1.5, new BigDecimal("1e400"), true, false);

  private record Plain(
      ObjectRef ref,
      Map<String, String> labels,
      List<String> owners,
      Object fields,
      Optional<Origin> origin) {
    static Plain of(KubeObject object) {
      return new Plain(
          object.ref(),
          object.labels(),
          object.owners().stream().map(owner -> owner.ref().uid()).toList(),
          object.field("").json().orElseThrow(),
          object.origin());
    }
  }

  private static Packer packer() {
    return new Packer(
        new StoredObject.Provenance(ResourceKind.parse("v1", "Pod"), "test"), new LossyInterner());
  }

  @Property(seed = "1", tries = 150)
  void aTableReadsAsThePlainModelDoes(@ForAll Random random) {
    Packer packer = packer();
    ObjectTable table = new ObjectTable();
    Map<List<String>, Plain> model = new HashMap<>();
    IdentityHashMap<StoredObject, Plain> history = new IdentityHashMap<>();
    Object spec = tree(random, 3);
    for (int step = 0; step < 120; step++) {
      String namespace = pick(random, List.of("", "an", "c0"));
      String name = pick(random, TEXTS.subList(1, 12));
      if (random.nextInt(3) == 0) {
        assertThat(Optional.ofNullable(table.remove(namespace, name)).map(Plain::of))
            .isEqualTo(Optional.ofNullable(model.remove(List.of(namespace, name))));
      } else {
        spec = random.nextInt(6) == 0 ? tree(random, 3) : varied(random, spec);
        Map<String, Object> fields =
            Map.of("spec", spec, "status", scalar(random), "undeclared", step);
        Plain plain =
            new Plain(
                new ObjectRef(
                    "v1",
                    "Pod",
                    namespace,
                    name,
                    random.nextBoolean()
                        ? pick(random, TEXTS)
                        : new UUID(random.nextLong(), random.nextLong()).toString()),
                pick(
                    random,
                    List.of(
                        Map.of(),
                        Map.of("k", "an"),
                        Map.of("k", "c0"),
                        Map.of("k", "b", "l", "an"))),
                pick(random, List.of(List.of(), List.of("u1"), List.of("u1", "u1", "u2"))),
                kept(fields, FIELDS),
                random.nextInt(8) == 0 ? Optional.of(new Origin("f", step)) : Optional.empty());
        StoredObject packed =
            packer.pack(json(plain, fields), FIELDS, plain.origin.orElse(null), table::get);
        assertThat(Optional.ofNullable(table.put(packed)).map(Plain::of))
            .isEqualTo(Optional.ofNullable(model.put(List.of(namespace, name), plain)));
        history.put(packed, plain);
      }
      if (random.nextInt(10) == 0) {
        assertSame(table, model.values(), namespace, scalar(random));
      }
    }
    // What was handed out never changes, and compares as its JSON does whatever its template.
    history.forEach(
        (object, plain) -> {
          Plain read = Plain.of(object);
          assertThat(read).isEqualTo(plain).hasSameHashCodeAs(plain);
          assertThat(plain).isEqualTo(read);
          history.forEach(
              (other, its) -> {
                if (object.equals(other) != plain.equals(its)
                    || object.field("spec").json().equals(other.field("spec").json())
                        != specOf(plain).equals(specOf(its))) {
                  throw new AssertionError(plain + " is wrongly compared with " + its);
                }
              });
        });
  }

  private static void assertSame(
      ObjectTable table, Collection<Plain> model, String namespace, Object status) {
    assertFinds(table.all(), model, plain -> true);
    assertFinds(
        model.stream().map(plain -> table.get(plain.ref.namespace(), plain.ref.name())),
        model,
        plain -> true);
    assertFinds(
        table.by(Index.OWNER_UID, "u1").stream(), model, plain -> plain.owners.contains("u1"));
    assertFinds(
        table.by(BY_STATUS, status).stream(),
        model,
        plain -> status.equals(((Map<?, ?>) plain.fields).get("status")));
    assertThat(table.count(Index.OWNER_UID, "u2"))
        .isEqualTo(model.stream().filter(plain -> plain.owners.contains("u2")).count());
    for (String text : List.of("", "k=an", "k in (an,c0,b)", "k=b,l=an", "!l")) {
      LabelSelector selector = LabelSelector.parse(text);
      assertFinds(
          table.select(namespace, selector),
          model,
          plain -> plain.ref.namespace().equals(namespace) && selector.matches(plain.labels));
    }
  }

  private static void assertFinds(
      Stream<StoredObject> found, Collection<Plain> model, Predicate<Plain> wanted) {
    Comparator<Plain> byName = comparing(plain -> plain.ref.toString());
    assertThat(found.map(Plain::of).sorted(byName).toList())
        .isEqualTo(model.stream().filter(wanted).sorted(byName).toList());
  }

  @Test
  void aReplicaTakesOnlyTheBytesInWhichItDiffers() {
    Packer packer = packer();
    ObjectTable table = new ObjectTable();
    StoredObject first =
        packer.pack(replica("web-7d9f8-abcde", "node-1"), FIELDS, null, table::get);
    packer.pack(Value.of(Map.of("metadata", Map.of("name", "between"))), FIELDS, null, table::get);
    StoredObject second =
        packer.pack(replica("web-7d9f8-vwxyz", "node-2"), FIELDS, null, table::get);
    table.put(second);

    assertThat(second.template).isSameAs(first.template);
    assertThat(second.delta)
        .as("five letters, a UID, a digit and a time")
        .hasSize((5 + 5) + (2 + 16) + (5 + 1) + (2 + 4));
    assertThat(packer.pack(replica("web-7d9f8-vwxyz", "node-2"), FIELDS, null, table::get).delta)
        .isSameAs(second.delta);
  }

  @Test
  void aScalarPastTheLastPositionThatADeltaCanNameIsKept() {
    Packer packer = packer();
    List<Integer> numbers = new ArrayList<>(Collections.nCopies(70_000, 0));
    Value json = Value.of(Map.of("metadata", Map.of("name", "long"), "status", numbers));
    StoredObject before = packer.pack(json, FIELDS, null, (namespace, name) -> null);
    numbers.set(69_999, 1);

    assertThat(packer.pack(json, FIELDS, null, (namespace, name) -> before).field("status").json())
        .contains(numbers);
  }

  private static Value replica(String name, String node) {
    ObjectRef ref =
        new ObjectRef(
            "v1", "Pod", "shop", name, UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString());
    return json(
        new Plain(ref, Map.of("app", "web"), List.of("u1"), "", Optional.empty()),
        Map.of("spec", Map.of("a", node, "c", List.of("shared", "2026-01-02T03:04:05Z"))));
  }

  private static Value json(Plain plain, Map<String, Object> fields) {
    Map<String, Object> json = new HashMap<>(fields);
    json.put(
        "metadata",
        Map.of(
            "namespace", plain.ref.namespace(),
            "name", plain.ref.name(),
            "uid", plain.ref.uid(),
            "labels", plain.labels,
            "ownerReferences", plain.owners.stream().map(uid -> Map.of("uid", uid)).toList()));
    return Value.of(json);
  }

  private static Object specOf(Plain plain) {
    return ((Map<?, ?>) plain.fields).get("spec");
  }

  private static Object kept(Object json, Projection fields) {
    if (json instanceof Map<?, ?> object) {
      Map<Object, Object> members = new HashMap<>();
      object.forEach(
          (name, member) -> {
            if (member != null && fields.member((String) name) != null) {
              members.put(name, kept(member, fields.member((String) name)));
            }
          });
      return members;
    }
    return json instanceof List<?> array
        ? array.stream().filter(Objects::nonNull).map(element -> kept(element, fields)).toList()
        : json;
  }

  private static Object tree(Random random, int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(5);
    if (kind == 0) {
      return scalar(random);
    }
    Map<String, Object> members = new HashMap<>();
    for (int i = random.nextInt(depth == 1 ? 30 : 6); i > 0; i--) {
      members.put(
          Character.toString('a' + random.nextInt(depth == 1 ? 26 : 4)),
          random.nextInt(8) == 0 ? null : tree(random, depth - 1));
    }
    return kind == 1 ? new ArrayList<>(members.values()) : members;
  }

  /** Changes a few scalars, and seldom a branch. */
  private static Object varied(Random random, Object json) {
    if (random.nextInt(60) == 0) {
      return tree(random, 1);
    }
    if (json instanceof Map<?, ?> object) {
      Map<Object, Object> members = new HashMap<>();
      object.forEach((name, member) -> members.put(name, varied(random, member)));
      return members;
    }
    if (json instanceof List<?> array) {
      return array.stream().map(element -> varied(random, element)).toList();
    }
    return json != null && random.nextInt(12) == 0 ? scalar(random) : json;
  }

  private static Object scalar(Random random) {
    return random.nextInt(3) == 0 ? pick(random, OTHERS) : pick(random, TEXTS);
  }

  private static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}

package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableList;

import com.google.common.collect.MapMaker;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one type's JSON into stored objects. An object is stored against the template that it had
 * before, else the one that its siblings have, else as a new template. A template lives for as long
 * as an object uses it. Not thread-safe.
 */
final class Packer {
  /** Finds the state that an object had before. */
  interface Earlier {
    @Nullable StoredObject get(String namespace, String name);
  }

  private final StoredObject.Provenance provenance;
  private final LossyInterner interner;
  private final Flattener flattener;
  private final Delta.Encoder deltas = new Delta.Encoder();
  private final Map<Template.Header, Template> templates =
      new MapMaker().concurrencyLevel(1).weakValues().makeMap();

  /** A list gives siblings one after another, so a new object is most like the last. */
  private Template last;

  Packer(StoredObject.Provenance provenance, LossyInterner interner) {
    this.provenance = provenance;
    this.interner = interner;
    flattener = new Flattener(interner);
    last =
        new Template(
            new Template.Header(
                provenance,
                provenance.kind().apiVersion(),
                "",
                List.of(),
                Shape.EMPTY_OBJECT,
                Shape.EMPTY_OBJECT,
                null,
                null),
            new Object[0]);
  }

  /**
   * Returns what is kept of an object. If that has not changed, it takes no new memory.
   *
   * @param fields at least those of every earlier call
   */
  StoredObject pack(Value json, Projection fields, @Nullable Origin origin, Earlier earlier) {
    Value metadata = json.get("metadata");
    String name =
        metadata
            .get("name")
            .scalar()
            .orElseThrow(() -> metadata.get("name").malformed("is missing"));
    String namespace = metadata.get("namespace").scalar().orElse("");
    StoredObject before = earlier.get(namespace, name);
    Template similar = before == null ? last : before.template;
    Template.Header likely = similar.header;

    flattener.clear();
    flattener.addScalar(name);
    flattener.addScalar(metadata.get("uid").scalar().orElse(""));
    flattener.addScalar(origin == null ? 0 : origin.line());
    Shape labels = Shape.EMPTY_OBJECT;
    List<Owner> owners = List.of();
    String problem = null;
    try {
      labels = flattener.add(metadata.get("labels").textMembers(), Projection.ALL, likely.labels());
      owners = owners(metadata.get("ownerReferences"), namespace);
    } catch (MalformedException e) {
      problem = e.getMessage();
    }
    Template.Header header =
        new Template.Header(
            provenance,
            apiVersion(json.get("apiVersion").text(), likely),
            namespace,
            owners,
            labels,
            flattener.add(json.json().orElseThrow(), fields, likely.fields()),
            origin == null ? null : origin.file(),
            problem);

    StoredObject object =
        similar.scalars.length > 0 && header.equals(likely) ? against(similar) : null;
    if (object == null) {
      object = amongSiblings(header, likely);
    }
    last = object.template;
    return before != null && object.equals(before) ? before : object;
  }

  private StoredObject amongSiblings(Template.Header header, Template.Header likely) {
    Template shared = templates.get(header);
    StoredObject object = shared == null ? null : against(shared);
    if (object != null) {
      return object;
    }
    Template own =
        new Template(
            shared == null ? interned(header, likely) : shared.header, templateScalars(header));
    templates.putIfAbsent(own.header, own);
    return requireNonNull(against(own));
  }

  /** UIDs and times seldom repeat, and take a fifth as much in a delta, so it leaves those out. */
  private Object[] templateScalars(Template.Header header) {
    Object[] scalars = Arrays.copyOf(flattener.scalars(), header.scalars());
    int leftOut = 0;
    for (int i = Template.UID; i < scalars.length; i++) {
      if (Delta.hasRoom(leftOut, i) && deltas.packsAlone(scalars[i])) {
        scalars[i] = "";
        leftOut++;
      } else {
        scalars[i] = interner.intern(scalars[i]);
      }
    }
    return scalars;
  }

  private @Nullable StoredObject against(Template template) {
    byte[] delta = deltas.between(template.scalars, flattener.scalars());
    return delta == null ? null : new StoredObject(template, delta);
  }

  private String apiVersion(String written, Template.Header likely) {
    if (written.equals(likely.apiVersion())) {
      return written;
    }
    ResourceKind listed = provenance.kind();
    return (written.isEmpty() ? listed : ResourceKind.parse(written, listed.kind())).apiVersion();
  }

  static List<Owner> owners(Value references, String namespace) {
    List<Owner> owners = new ArrayList<>(1);
    for (Value reference : references.elements()) {
      owners.add(
          new Owner(
              new ObjectRef(
                  reference.get("apiVersion").text(),
                  reference.get("kind").text(),
                  namespace,
                  reference.get("name").scalar().orElse(""),
                  reference.get("uid").scalar().orElse("")),
              reference.get("controller").isTrue()));
    }
    return owners;
  }

  /** Only a header that is to be kept is worth sharing the parts of. */
  private Template.Header interned(Template.Header header, Template.Header likely) {
    String namespace = interner.intern(header.namespace());
    return new Template.Header(
        provenance,
        interner.intern(header.apiVersion()),
        namespace,
        header.owners().equals(likely.owners())
            ? likely.owners()
            : header.owners().stream()
                .map(owner -> interned(owner, namespace))
                .collect(toUnmodifiableList()),
        header.labels(),
        header.fields(),
        header.file(),
        header.problem());
  }

  private Owner interned(Owner owner, String namespace) {
    ObjectRef ref = owner.ref();
    return new Owner(
        new ObjectRef(
            interner.intern(ref.apiVersion()),
            interner.intern(ref.kind()),
            namespace,
            interner.intern(ref.name()),
            ref.uid()),
        owner.controller());
  }
}

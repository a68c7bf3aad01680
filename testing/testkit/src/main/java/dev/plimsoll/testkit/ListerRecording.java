package dev.plimsoll.testkit;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Value;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The plainest lister: one field of each object, by the object's name. */
final class ListerRecording extends Recording<String> implements ListerSink {
  private record Name(String namespace, String name) {}

  private final String field;
  private Map<Name, String> objects = new HashMap<>();

  ListerRecording(Duration patience, String field) {
    super(patience);
    this.field = field;
  }

  @Override
  synchronized Map<String, String> picture() {
    Map<String, String> fields = new TreeMap<>();
    objects.forEach(
        (key, value) -> fields.merge(key.name, value, (one, other) -> one + " and " + other));
    return fields;
  }

  synchronized Set<String> namespaces() {
    return objects.keySet().stream().map(Name::namespace).collect(toSet());
  }

  @Override
  public Relist relist() {
    return new Aside();
  }

  @Override
  public synchronized void put(Value object) {
    record(objects, object);
  }

  @Override
  public synchronized void delete(String namespace, String name) {
    objects.remove(new Name(namespace, name));
  }

  @Override
  public void caughtUp() {
    whole();
  }

  private void record(Map<Name, String> into, Value object) {
    try {
      String name = object.at("metadata.name").text();
      require(!name.isEmpty(), "it reported an object with no metadata.name");
      into.put(new Name(object.at("metadata.namespace").text(), name), object.at(field).text());
    } catch (MalformedException e) {
      require(false, "it reported an object in which " + e.getMessage());
    }
  }

  private final class Aside implements Relist {
    private final Map<Name, String> next = new HashMap<>();
    private boolean committed;

    @Override
    public void add(Value object) {
      record(next(), object);
    }

    @Override
    public void add(Value object, Origin origin) {
      add(object);
    }

    @Override
    public void commit() {
      synchronized (ListerRecording.this) {
        objects = new HashMap<>(next());
        committed = true;
        whole();
      }
    }

    private Map<Name, String> next() {
      require(!committed, "it used a relist after committing it");
      return next;
    }
  }
}

package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Objects that one caller lays over the cluster. Each hides the object of its kind and name, and
 * types of which it has none are read as they are.
 */
public final class GivenObjects implements Scope {
  private final Map<ResourceKind, GivenLister> byKind = new HashMap<>();
  private final List<Reason> defects = new ArrayList<>();

  public GivenObjects(List<Value> objects) {
    for (Value json : objects) {
      TreeObject object = TreeObject.of(json);
      object.defect().ifPresent(defect -> defects.add(Reason.malformed(object, defect)));
      byKind
          .computeIfAbsent(object.ref().resourceKind().anyVersion(), first -> new GivenLister())
          .add(object);
    }
  }

  /** Returns what is wrong with the objects' labels and owners. */
  public List<Reason> defects() {
    return defects;
  }

  @Override
  public Lister over(Need need, Lister lister) {
    GivenLister given = byKind.get(need.kind().anyVersion());
    return given == null ? lister : new StackedLister(given.showing(need), lister);
  }

  @Override
  public boolean hidesForecasts() {
    return true;
  }
}

package dev.plimsoll.k8s.model;

import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.ResourceList;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Memo;
import java.util.List;
import java.util.Map;

/** Operations on maps from a resource's name to an amount. */
public final class ResourceLists {
  public static final String CPU = "cpu";
  public static final String MEMORY = "memory";

  /** The resources that decide a QoS class, and the only ones that may be resized. */
  public static final List<String> COMPUTE = List.of(CPU, MEMORY);

  /** A cluster spells few amounts, each many times. */
  private static final Memo<String, Quantity> PARSED = new Memo<>(8192);

  private ResourceLists() {}

  /** Reads a list exactly. */
  public static ResourceList read(Value list) {
    if (!list.isPresent()) {
      return ResourceList.EMPTY;
    }
    return ResourceList.of(Maps.transformValues(list.members(), ResourceLists::quantityIn));
  }

  private static Quantity quantityIn(Value field) {
    return PARSED.get(field.scalar().orElseThrow(), text -> Quantity.from(field).orElseThrow());
  }

  /** Reads a list of a built-in object, which the API server rounds up to thousandths. */
  public static ResourceList readStored(Value list) {
    return read(list).map((name, amount) -> amount.roundedUp(3));
  }

  /** Rounds up to what the scheduler counts in: millicores, and whole units of all else. */
  public static ResourceList inWholeUnits(Map<String, Quantity> list) {
    return ResourceList.of(list).map((name, amount) -> amount.roundedUp(decimals(name)));
  }

  public static int decimals(String resource) {
    return resource.equals(CPU) ? 3 : 0;
  }

  public static ResourceList sum(Map<String, Quantity> a, Map<String, Quantity> b) {
    return ResourceList.of(a).mergedWith(b, Quantity::plus);
  }

  public static ResourceList max(Map<String, Quantity> a, Map<String, Quantity> b) {
    return ResourceList.of(a).mergedWith(b, Quantity::max);
  }

  public static Quantity amount(Map<String, Quantity> list, String resource) {
    return list.getOrDefault(resource, Quantity.ZERO);
  }
}

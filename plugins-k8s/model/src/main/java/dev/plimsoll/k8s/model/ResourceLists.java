package dev.plimsoll.k8s.model;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Memo;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Operations on maps from a resource's name to an amount. Results are sorted and mutable. */
public final class ResourceLists {
  public static final String CPU = "cpu";
  public static final String MEMORY = "memory";

  /** The resources that decide a QoS class, and the only ones that may be resized. */
  public static final List<String> COMPUTE = List.of(CPU, MEMORY);

  /** A cluster spells few amounts, each many times. */
  private static final Memo<String, Quantity> PARSED = new Memo<>(2048);

  private ResourceLists() {}

  /** Reads a list exactly. */
  public static Map<String, Quantity> read(Value list) {
    Map<String, Quantity> amounts = new TreeMap<>();
    list.members().forEach((name, field) -> amounts.put(name, quantityIn(field)));
    return amounts;
  }

  private static Quantity quantityIn(Value field) {
    return PARSED.get(field.scalar().orElseThrow(), text -> Quantity.from(field).orElseThrow());
  }

  /** Reads a list of a built-in object, which the API server rounds up to thousandths. */
  public static Map<String, Quantity> readStored(Value list) {
    Map<String, Quantity> amounts = read(list);
    amounts.replaceAll((name, amount) -> amount.roundedUp(3));
    return amounts;
  }

  /** Rounds up to what the scheduler counts in: millicores, and whole units of all else. */
  public static Map<String, Quantity> inWholeUnits(Map<String, Quantity> list) {
    Map<String, Quantity> rounded = new TreeMap<>(list);
    rounded.replaceAll((name, amount) -> amount.roundedUp(decimals(name)));
    return rounded;
  }

  public static int decimals(String resource) {
    return resource.equals(CPU) ? 3 : 0;
  }

  public static Map<String, Quantity> sum(Map<String, Quantity> a, Map<String, Quantity> b) {
    return merge(a, b, Quantity::plus);
  }

  public static Map<String, Quantity> max(Map<String, Quantity> a, Map<String, Quantity> b) {
    return merge(a, b, Quantity::max);
  }

  public static Map<String, Quantity> merge(
      Map<String, Quantity> a, Map<String, Quantity> b, BinaryOperator<Quantity> both) {
    Map<String, Quantity> merged = new TreeMap<>(a);
    b.forEach((name, amount) -> merged.merge(name, amount, both));
    return merged;
  }

  public static Quantity amount(Map<String, Quantity> list, String resource) {
    return list.getOrDefault(resource, Quantity.ZERO);
  }
}

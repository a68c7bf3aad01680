package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The updater's feature gates. Unless they are told, those that are off by default are unknown:
 * that a cluster holds a VPA which needs one shows only that the admission controller had it on.
 *
 * @param told the gates that the updater's flag names, if that flag is known
 */
record FeatureGates(Optional<Map<Gate, Boolean>> told) {
  private static final String NAME = "vpa.feature-gates";

  static final Setting<Map<Gate, Boolean>> SETTING =
      Setting.of(NAME, "The updater's --feature-gates, such as InPlace=true", FeatureGates::parse);

  enum Gate {
    IN_PLACE_OR_RECREATE("InPlaceOrRecreate", "mode InPlaceOrRecreate", "evicts instead"),
    IN_PLACE("InPlace", "mode InPlace", "leaves running pods alone"),
    CPU_STARTUP_BOOST(
        "CPUStartupBoost",
        "a startupBoost",
        "ends no boost, and treats a boosted pod as any other"),
    PER_VPA_CONFIG("PerVPAConfig", "evictAfterOOMSeconds", "goes by its own threshold");

    private final String word;
    private final String feature;
    private final String otherwise;

    Gate(String word, String feature, String otherwise) {
      this.word = word;
      this.feature = feature;
      this.otherwise = otherwise;
    }

    private boolean isNeededBy(Vpa vpa) {
      return switch (this) {
        case IN_PLACE_OR_RECREATE -> vpa.mode() == Vpa.Mode.IN_PLACE_OR_RECREATE;
        case IN_PLACE -> vpa.mode() == Vpa.Mode.IN_PLACE;
        case CPU_STARTUP_BOOST -> vpa.boosted();
        case PER_VPA_CONFIG -> vpa.quickOomSeconds().isPresent();
      };
    }

    private boolean isOnByDefault() {
      return this == IN_PLACE_OR_RECREATE;
    }

    /** Returns what a VPA that needs this gate amounts to while it is off. */
    private Vpa withheldFrom(Vpa vpa) {
      return switch (this) {
        case IN_PLACE_OR_RECREATE ->
            vpa.updating(Vpa.Mode.RECREATE, vpa.boosts(), vpa.quickOomSeconds());
        case IN_PLACE -> vpa.updating(Vpa.Mode.INITIAL, vpa.boosts(), vpa.quickOomSeconds());
        case CPU_STARTUP_BOOST -> vpa.updating(vpa.mode(), Map.of(), vpa.quickOomSeconds());
        case PER_VPA_CONFIG -> vpa.updating(vpa.mode(), vpa.boosts(), OptionalLong.empty());
      };
    }

    @Override
    public String toString() {
      return word;
    }
  }

  private static Map<Gate, Boolean> parse(String text) {
    Map<Gate, Boolean> gates = new EnumMap<>(Gate.class);
    Setting.mapOf(Setting.flag(NAME, ""))
        .parse(text)
        .forEach((word, on) -> gates.put(named(word), on));
    return gates;
  }

  private static Gate named(String word) {
    return Stream.of(Gate.values())
        .filter(gate -> gate.word.equals(word))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(word + " is not among " + List.of(Gate.values())));
  }

  /** Returns a VPA as the updater goes by it, if every unknown gate is on. */
  Vpa heeded(Vpa vpa) {
    Vpa heeded = vpa;
    for (Gate gate : neededBy(vpa, this::isOff)) {
      heeded = gate.withheldFrom(heeded);
    }
    return heeded;
  }

  /** Returns each other way in which the updater may go by a VPA. */
  List<Vpa> alternatives(Vpa vpa) {
    List<Vpa> all = new ArrayList<>(List.of(heeded(vpa)));
    for (Gate gate : neededBy(vpa, this::isUnknown)) {
      all.addAll(all.stream().map(gate::withheldFrom).toList());
    }
    return all.subList(1, all.size());
  }

  /** Names the gates that a VPA needs, and that are off. */
  List<Reason> off(Vpa vpa) {
    return neededBy(vpa, this::isOff).stream()
        .map(
            gate ->
                Code.FEATURE_GATE_OFF.because(
                    "%s has %s, but the feature gate %s is off, so the updater %s"
                        .formatted(vpa.ref(), gate.feature, gate, gate.otherwise),
                    "Turn it on in the updater and in the admission controller, whose webhook"
                        + " refuses a new VPA that needs it."))
        .toList();
  }

  /** Names the gates that a VPA needs, and that may be off. */
  List<Reason> unknown(Vpa vpa) {
    return neededBy(vpa, this::isUnknown).stream()
        .map(
            gate ->
                Code.FEATURE_GATE_UNKNOWN.because(
                    "%s needs the feature gate %s, which is off by default and is not known here; without it the updater %s"
                        .formatted(gate.feature, gate, gate.otherwise),
                    "Set %s to the updater's --feature-gates, such as %s=true or %2$s=false."
                        .formatted(NAME, gate)))
        .toList();
  }

  private static List<Gate> neededBy(Vpa vpa, Predicate<Gate> state) {
    return Stream.of(Gate.values()).filter(gate -> gate.isNeededBy(vpa)).filter(state).toList();
  }

  private boolean isOff(Gate gate) {
    return told.filter(gates -> !gates.getOrDefault(gate, gate.isOnByDefault())).isPresent();
  }

  private boolean isUnknown(Gate gate) {
    return told.isEmpty() && !gate.isOnByDefault();
  }

  /** Returns them as the setting spells them. */
  String assumption() {
    return told.map(gates -> gates.entrySet().stream().map(Object::toString).collect(joining(",")))
        .orElse("unknown");
  }
}

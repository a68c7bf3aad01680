package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;

/** A port that a pod opens on its node. */
public record HostPort(String address, String protocol, long port) {
  private static final String ANY_ADDRESS = "0.0.0.0";

  /** Reads those of a pod's containers and sidecars. Other init containers hold none. */
  static List<HostPort> allOf(Value spec) {
    List<Value> running = new ArrayList<>(spec.get("containers").elements());
    for (Value container : spec.get("initContainers").elements()) {
      if (container.get("restartPolicy").text().equals("Always")) {
        running.add(container);
      }
    }
    boolean hostNetwork = spec.get("hostNetwork").isTrue();
    List<HostPort> ports = new ArrayList<>();
    for (Value container : running) {
      for (Value port : container.get("ports").elements()) {
        // On the host's network, the API server sets each hostPort to its containerPort.
        long number = port.get(hostNetwork ? "containerPort" : "hostPort").integer().orElse(0);
        if (number > 0) {
          ports.add(
              new HostPort(
                  textOr(port.get("hostIP"), ANY_ADDRESS),
                  textOr(port.get("protocol"), "TCP"),
                  number));
        }
      }
    }
    return List.copyOf(ports);
  }

  private static String textOr(Value field, String otherwise) {
    return field.text().isEmpty() ? otherwise : field.text();
  }

  public boolean conflictsWith(HostPort other) {
    return port == other.port
        && protocol.equals(other.protocol)
        && (address.equals(other.address)
            || address.equals(ANY_ADDRESS)
            || other.address.equals(ANY_ADDRESS));
  }

  @Override
  public String toString() {
    return port + "/" + protocol;
  }
}

package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The version of Kubernetes whose rules apply. Feature gates are taken to be at their defaults.
 *
 * @param assumed whether the newest that is modelled stands in for a version that is not known
 */
public record KubernetesVersion(int minor, boolean assumed) {
  private static final int NEWEST = 34;
  private static final Projection FIELDS = Projection.of("gitVersion", "emulationMinor");
  private static final Pattern MINOR = Pattern.compile("\\d{1,4}");
  private static final Pattern GIT_VERSION = Pattern.compile("v1\\.(\\d{1,4})\\..*");

  /** Returns the API server's version. Files and snapshots have none. */
  public static KubernetesVersion of(Listers listers) {
    try {
      Value version = listers.fetch("/version", FIELDS);
      // A server that emulates an earlier version has that version's features.
      String emulated = version.get("emulationMinor").text();
      Matcher built = GIT_VERSION.matcher(version.get("gitVersion").text());
      if (MINOR.matcher(emulated).matches()) {
        return new KubernetesVersion(Integer.parseInt(emulated), false);
      }
      if (built.matches()) {
        return new KubernetesVersion(Integer.parseInt(built.group(1)), false);
      }
    } catch (PlimsollException | MalformedException e) {
      // The explanation's assumptions say that the version is not known.
    }
    return new KubernetesVersion(NEWEST, true);
  }

  public boolean isNewerThanRules() {
    return minor > NEWEST;
  }

  public boolean hasSidecars() {
    return minor >= 29;
  }

  public boolean resizesInPlace() {
    return minor >= 33;
  }

  /** Returns whether a memory limit may be lowered or added without the container's restart. */
  public boolean lowersMemoryLimitsInPlace() {
    return minor >= 34;
  }

  public boolean hasPodLevelResources() {
    return minor >= 34;
  }

  /** Returns what an explanation says among its assumptions. */
  public String assumption() {
    if (assumed) {
      return this + " (assumed, as the source tells none)";
    }
    return isNewerThanRules() ? this + " (by the rules of 1." + NEWEST + ")" : toString();
  }

  @Override
  public String toString() {
    return "1." + minor;
  }
}

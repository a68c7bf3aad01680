package dev.plimsoll.k8s.internal.files;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the paths in a support bundle, a must-gather, an Insights archive or a Velero backup say.
 */
final class Bundles {
  private static final Pattern TROUBLESHOOT =
      Pattern.compile("(?:^|/)cluster-resources/([a-z-]+)(?:/[^/]+)?\\.json$");
  private static final Pattern TROUBLESHOOT_ERRORS =
      Pattern.compile("(?:^|/)cluster-resources/(?:[^/]+/)?[^/]+-errors\\.json$");
  private static final Pattern MUST_GATHER = Pattern.compile("(?:^|/)must-gather[^/]*/");
  private static final Pattern VELERO_OTHER_VERSION =
      Pattern.compile(
          "(?:^|/)resources/[^/]+/v\\d+(?:(?:alpha|beta)\\d+)?/(?:cluster|namespaces/[^/]+)/[^/]+\\.json$");

  /** Troubleshoot's names for types, where they are not the plural with dashes added. */
  private static final Map<String, String> PLURALS =
      Map.of(
          "pvs", "persistentvolumes",
          "pvcs", "persistentvolumeclaims",
          "ingress", "ingresses",
          "network-policy", "networkpolicies",
          "resource-quota", "resourcequotas");

  private static final Pattern INSIGHTS =
      Pattern.compile(
          "(?:^|/)(?:config/(node|pod|pdbs|persistentvolumes|storage/storageclasses)"
              + "|conditional/namespaces/[^/]+/(pods))/(?:[^/]+/)?[^/]+\\.json$");

  /** Insights' names for types, where they are not the plural. */
  private static final Map<String, String> INSIGHTS_PLURALS =
      Map.of(
          "node", "nodes",
          "pod", "pods",
          "pdbs", "poddisruptionbudgets",
          "storage/storageclasses", "storageclasses");

  private Bundles() {}

  /** Says whether a file in a folder is part of a bundle that somebody unpacked. */
  static boolean holds(InputFile file) {
    return TROUBLESHOOT.matcher(file.path()).find()
        || MUST_GATHER.matcher(file.path()).find()
        || isOfInsights(file);
  }

  /** Says whether this is where OpenShift Insights keeps an object. */
  static boolean isOfInsights(InputFile file) {
    return INSIGHTS.matcher(file.path()).find();
  }

  /** Returns the kind of a file's objects, which Insights and Troubleshoot may leave out. */
  static Optional<ResourceKind> impliedKind(InputFile file) {
    Matcher path = TROUBLESHOOT.matcher(file.path());
    if (path.find()) {
      return kindOf(PLURALS.getOrDefault(path.group(1), path.group(1).replace("-", "")));
    }
    path = INSIGHTS.matcher(file.path());
    if (path.find()) {
      String folder = requireNonNullElse(path.group(1), path.group(2));
      return kindOf(INSIGHTS_PLURALS.getOrDefault(folder, folder));
    }
    return Optional.empty();
  }

  private static Optional<ResourceKind> kindOf(String plural) {
    return StandardTypes.ALL.stream()
        .filter(type -> type.plural().equals(plural))
        .map(ApiType::kind)
        .findFirst();
  }

  /** Says whether this is where Troubleshoot records what it failed to list. */
  static boolean recordsErrors(InputFile file) {
    return TROUBLESHOOT_ERRORS.matcher(file.path()).find();
  }

  /** Says whether this is Velero's copy of an object in a version other than the preferred one. */
  static boolean isSpareCopy(InputFile file) {
    return file.source() != InputFile.Source.NAMED
        && VELERO_OTHER_VERSION.matcher(file.path()).find();
  }
}

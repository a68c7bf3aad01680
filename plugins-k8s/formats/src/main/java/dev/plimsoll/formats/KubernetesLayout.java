package dev.plimsoll.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.formats.codec.BuiltIns;
import dev.plimsoll.formats.types.ShortNames;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads a resource and a namespace from a key alone, since values may be encrypted.
 *
 * <pre>
 * PREFIX/RESOURCE[/NAMESPACE]/NAME         built in; the group is not in the key
 * PREFIX/GROUP/RESOURCE[/NAMESPACE]/NAME   custom or aggregated; a group has a dot
 * </pre>
 *
 * Names hold no slash, so once the resource is known the number of segments tells the scope.
 */
public final class KubernetesLayout implements KeyLayout {
  private static final int LONGEST_WORD = 253;

  private static final int REMEMBERED = 1 << 12;

  /** The place of every key in one folder, whose name ends with its slash. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared as a record, nor changed.
  private record Folder(byte[] name, KeyPlace place) {}

  private final List<String> prefixes;

  // The last folder seen under each checksum. Entries are immutable, so a race only loses one.
  private final @Nullable Folder[] recent = new Folder[REMEMBERED];

  private KubernetesLayout(List<String> prefixes) {
    this.prefixes = prefixes;
  }

  /** Returns the layout of a cluster that has Kubernetes' or OpenShift's usual prefixes. */
  public static KubernetesLayout standard() {
    return parse("/registry,/kubernetes.io,/openshift.io");
  }

  /**
   * Returns the layout under kube-apiserver's {@code --etcd-prefix}, or under several that are
   * separated by commas. As there, {@code a/b}, {@code /a/b} and {@code /a/b/} are the same.
   */
  public static KubernetesLayout parse(String prefixes) {
    return new KubernetesLayout(
        Stream.of(prefixes.split(",", -1))
            .map(prefix -> ("/" + prefix.strip() + "/").replaceAll("/+", "/"))
            .sorted(comparingInt(String::length).reversed())
            .toList());
  }

  @Override
  public KeyPlace place(byte[] key) {
    int length = key.length;
    while (length > 0 && key[length - 1] != '/') {
      length--;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(key, 0, length);
    int slot = (int) checksum.getValue() & (REMEMBERED - 1);
    Folder known = recent[slot];
    if (known != null && Arrays.equals(known.name, 0, known.name.length, key, 0, length)) {
      return known.place;
    }

    String text = new String(key, UTF_8);
    for (String prefix : prefixes) {
      if (text.startsWith(prefix)) {
        String[] path = text.substring(prefix.length()).split("/", 5);
        KeyPlace place = placeUnder(prefix, path);
        // Only the first two segments can be part of a resource's name.
        if (path.length > 2) {
          recent[slot] = new Folder(Arrays.copyOf(key, length), place);
        }
        return place;
      }
    }
    return placeOutside(text);
  }

  private static KeyPlace placeOutside(String text) {
    int slash = text.indexOf('/', 1);
    if (slash < 0) {
      return text.equals("compact_rev_key") ? KeyPlace.outsideApi(text) : KeyPlace.OTHER;
    }
    return isWord(text.substring(text.startsWith("/") ? 1 : 0, slash))
        ? KeyPlace.outsideApi(text.substring(0, slash))
        : KeyPlace.OTHER;
  }

  private static KeyPlace placeUnder(String prefix, String[] path) {
    if (!isWord(path[0])) {
      return KeyPlace.OTHER;
    }
    if (path.length == 1 || BuiltIns.isBookkeeping(path[0])) {
      return KeyPlace.outsideApi(prefix + path[0]);
    }
    boolean openShift = prefix.equals("/openshift.io/");
    String resource = BuiltIns.resourceAt(path[0] + "/" + path[1], openShift);
    int rest = 2;
    if (resource == null && path[0].contains(".")) {
      resource = path[1] + "." + path[0];
    } else if (resource == null) {
      resource = requireNonNullElse(BuiltIns.resourceAt(path[0], openShift), path[0]);
      rest = 1;
    }
    int segments = path.length - rest;
    if (segments < 1
        || segments > 2
        || (rest == 2 && !isWord(path[1]))
        || (segments == 2 && !isWord(path[rest]))) {
      return KeyPlace.outsideApi(prefix + path[0]);
    }
    return KeyPlace.of(resource, segments == 2 ? path[rest] : "");
  }

  private static boolean isWord(String segment) {
    return !segment.isEmpty()
        && segment.length() <= LONGEST_WORD
        && segment.chars().allMatch(KubernetesLayout::isInWord);
  }

  private static boolean isInWord(int c) {
    return c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '.' || c == '_');
  }

  @Override
  public boolean isKubernetes() {
    return true;
  }

  /**
   * Returns the built-in resources by kubectl's short names: {@code deploy} is {@code
   * deployments.apps}.
   */
  public static Map<String, String> shortNames() {
    return ShortNames.RESOURCES;
  }
}

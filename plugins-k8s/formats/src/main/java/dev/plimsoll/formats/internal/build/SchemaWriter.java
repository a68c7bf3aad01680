package dev.plimsoll.formats.internal.build;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Writes the table that {@code Schema} reads. Numbers, names and types come from Kubernetes'
 * protobuf descriptors. How JSON differs from protobuf is not in them, and comes from the two files
 * in {@code src/build}.
 */
public final class SchemaWriter {
  private static final String DESCRIPTORS = "io.kubernetes.client.proto.V1";
  private static final String INLINE = "(inline)";

  private final Map<String, String> jsonNames;
  private final Map<String, String> zeroValues;

  private SchemaWriter(Path rules) throws IOException {
    jsonNames = readRules(rules.resolve("json-names.txt"));
    zeroValues = readRules(rules.resolve("zero-values.txt"));
  }

  /** Takes the folder of rules and the file to write. */
  public static void main(String[] arguments)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    SchemaWriter writer = new SchemaWriter(Path.of(arguments[0]));
    List<String> lines =
        descriptorFiles().stream()
            // Definitions of custom resources are stored as JSON, and are always asked for as JSON.
            .filter(file -> !file.getPackage().contains("apiextensions"))
            .flatMap(file -> file.getMessageTypes().stream())
            .map(writer::line)
            .sorted()
            .toList();
    if (!writer.jsonNames.isEmpty() || !writer.zeroValues.isEmpty()) {
      throw new IllegalStateException(
          "the descriptors lack these fields: "
              + writer.jsonNames.keySet()
              + writer.zeroValues.keySet());
    }
    Files.writeString(Path.of(arguments[1]), String.join("\n", lines) + "\n");
  }

  /** Each top-level class in the jar holds the descriptor of one {@code generated.proto}. */
  private static List<FileDescriptor> descriptorFiles()
      throws IOException, ReflectiveOperationException, URISyntaxException {
    URL location = Class.forName(DESCRIPTORS).getProtectionDomain().getCodeSource().getLocation();
    List<FileDescriptor> files = new ArrayList<>();
    try (JarFile jar = new JarFile(Path.of(location.toURI()).toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("[\\w/]+\\.class")) {
          Class<?> holder = Class.forName(entry.getName().replace(".class", "").replace('/', '.'));
          files.add((FileDescriptor) holder.getMethod("getDescriptor").invoke(null));
        }
      }
    }
    return files;
  }

  private String line(Descriptor message) {
    return Stream.concat(Stream.of(name(message)), message.getFields().stream().map(this::field))
        .collect(joining(" "));
  }

  private String field(FieldDescriptor field) {
    String prefix = name(field.getContainingType()) + ".";
    String name = requireNonNullElse(jsonNames.remove(prefix + field.getName()), field.getName());
    FieldDescriptor value =
        field.isMapField() ? field.getMessageType().findFieldByName("value") : field;
    String type =
        value.getType() == FieldDescriptor.Type.MESSAGE
            ? name(value.getMessageType())
            : value.getType().name().toLowerCase(Locale.ROOT);
    String shape;
    if (name.equals(INLINE)) {
      shape = "INLINE";
      name = field.getName();
    } else if (field.isRepeated()) {
      shape = field.isMapField() ? "MAP" : "LIST";
    } else {
      String usual = type.equals("string") || type.equals("bytes") ? "omitted" : "kept";
      shape =
          requireNonNullElse(zeroValues.remove(prefix + name), usual).equals("kept")
              ? "ONE"
              : "UNLESS_ZERO";
    }
    return String.join(",", Integer.toString(field.getNumber()), name, shape, type);
  }

  /** Shortens {@code k8s.io.api.apps.v1.Deployment} to {@code apps.v1.Deployment}. */
  private static String name(Descriptor message) {
    return message
        .getFullName()
        .replaceFirst("^k8s\\.io\\.(api|apimachinery\\.pkg(\\.apis|\\.api|\\.util)?)\\.", "");
  }

  private static Map<String, String> readRules(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.split(" ", 2))
        .collect(
            toMap(words -> words[0], words -> words[1], (first, second) -> second, TreeMap::new));
  }
}

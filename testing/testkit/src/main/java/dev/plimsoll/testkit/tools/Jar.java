package dev.plimsoll.testkit.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.Plugin;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A real jar, compiled from source against the test's own class path. */
public final class Jar {
  private static final Pattern TYPE = Pattern.compile("(?:class|interface|record) (\\w+)");

  private final Map<String, byte[]> entries;

  private Jar(Map<String, byte[]> entries) {
    this.entries = entries;
  }

  /** Compiles whole source files. One that has the name of a class on the class path hides it. */
  public static Jar compile(Path scratch, String... sources) throws IOException {
    Path classes = Files.createTempDirectory(scratch, "classes");
    StringWriter errors = new StringWriter();
    List<String> options = List.of("-proc:none", "-d", classes.toString());
    List<Source> files = Stream.of(sources).map(Source::new).toList();
    if (!ToolProvider.getSystemJavaCompiler()
        .getTask(errors, null, null, options, null, files)
        .call()) {
      throw new IllegalArgumentException(errors.toString());
    }
    return of(classes);
  }

  /** Takes every file in a folder. */
  public static Jar of(Path folder) throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        entries.put(
            folder.relativize(file).toString().replace(File.separatorChar, '/'),
            Files.readAllBytes(file));
      }
    }
    return new Jar(entries);
  }

  /** Returns a copy whose service file names this plugin class. */
  public Jar offering(String type) {
    Map<String, byte[]> more = new TreeMap<>(entries);
    more.put("META-INF/services/" + Plugin.class.getName(), type.getBytes(UTF_8));
    return new Jar(more);
  }

  /** Returns a copy without the entries whose path starts so. */
  public Jar without(String prefix) {
    Map<String, byte[]> fewer = new TreeMap<>(entries);
    fewer.keySet().removeIf(path -> path.startsWith(prefix));
    return new Jar(fewer);
  }

  /** Returns a copy whose classes claim to be for a Java that is yet to come. */
  public Jar fromTheFuture() {
    Map<String, byte[]> newer = new TreeMap<>(entries);
    newer.replaceAll(
        (path, bytes) ->
            path.endsWith(".class")
                ? ByteBuffer.wrap(bytes.clone()).putShort(6, (short) 999).array()
                : bytes);
    return new Jar(newer);
  }

  /** Writes it, making folders as needed, and returns the file. */
  public Path writeTo(Path file) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        jar.putNextEntry(new JarEntry(entry.getKey()));
        jar.write(entry.getValue());
      }
    }
    return file;
  }

  private static final class Source extends SimpleJavaFileObject {
    private final String text;

    Source(String text) {
      super(
          URI.create(
              "string:///"
                  + TYPE.matcher(text).results().findFirst().orElseThrow().group(1)
                  + ".java"),
          JavaFileObject.Kind.SOURCE);
      this.text = text;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }
  }
}

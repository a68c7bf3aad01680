package dev.plimsoll.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/** One of Plimsoll's jars, as a user's compiler sees it. */
record Library(String artifact, Path jar) {
  private static final Pattern JAR_NAME = Pattern.compile("(plimsoll-.+?)-\\d.*\\.jar");

  static List<Library> onClassPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(Path::of)
        .flatMap(
            jar ->
                JAR_NAME
                    .matcher(jar.getFileName().toString())
                    .results()
                    .map(name -> new Library(name.group(1), jar)))
        .filter(library -> !library.artifact.equals("plimsoll-api-listing"))
        .toList();
  }

  ModuleDescriptor module() {
    return ModuleFinder.of(jar).findAll().iterator().next().descriptor();
  }

  /** Returns the module's name, and each type and member that code outside it may use. */
  List<String> api() throws IOException {
    List<String> lines = new ArrayList<>(List.of("module " + module().name()));
    for (Class<?> type : publicTypes()) {
      lines.add("");
      lines.addAll(declaration(type));
    }
    return lines;
  }

  private List<Class<?>> publicTypes() throws IOException {
    try (JarFile entries = new JarFile(jar.toFile())) {
      return entries.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class") && !name.contains("/internal/"))
          .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
          .sorted()
          .<Class<?>>map(name -> Class.forName(Library.class.getModule(), name))
          .filter(Library::isReachable)
          .toList();
    }
  }

  private static boolean isReachable(Class<?> type) {
    return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && (type.getEnclosingClass() == null || isReachable(type.getEnclosingClass()));
  }

  /** Members are sorted, so that moving one in its source is no change. */
  private List<String> declaration(Class<?> type) {
    List<String> lines =
        javap(type)
            .lines()
            .filter(line -> line.strip().matches("(public|protected) .*"))
            .map(line -> line.replaceAll("\\bjava\\.lang\\.(?=[A-Z])", ""))
            .toList();
    String header = lines.get(0).replaceFirst(" \\{$", "").replaceAll(",(?! )", ", ");
    return Stream.concat(
            Stream.of(type.isSealed() ? header.replaceFirst(" ", " sealed ") : header),
            lines.stream().skip(1).sorted())
        .toList();
  }

  private String javap(Class<?> type) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int status =
        ToolProvider.findFirst("javap")
            .orElseThrow()
            .run(out, out, "-protected", "-constants", "-cp", jar.toString(), type.getName());
    assertThat(status).as(text.toString()).isZero();
    return text.toString();
  }

  @Override
  public String toString() {
    return artifact;
  }
}

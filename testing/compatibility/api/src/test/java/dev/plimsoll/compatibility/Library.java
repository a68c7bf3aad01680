package dev.plimsoll.compatibility;

import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** One of Plimsoll's jars. */
record Library(String artifact, Path jar) {
  private static final Pattern JAR_NAME = Pattern.compile("(plimsoll-.+?)-\\d.*\\.jar");

  static List<String> classPath() {
    return List.of(System.getProperty("java.class.path").split(File.pathSeparator));
  }

  static List<Library> onClassPath() {
    return classPath().stream()
        .map(Path::of)
        .flatMap(
            jar ->
                JAR_NAME
                    .matcher(jar.getFileName().toString())
                    .results()
                    .map(name -> new Library(name.group(1), jar)))
        .filter(library -> !library.artifact.equals("plimsoll-api-check"))
        .toList();
  }

  ModuleDescriptor module() {
    return ModuleFinder.of(jar).findAll().iterator().next().descriptor();
  }

  @Override
  public String toString() {
    return artifact;
  }
}

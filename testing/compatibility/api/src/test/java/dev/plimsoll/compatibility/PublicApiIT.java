package dev.plimsoll.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javassist.CtMethod;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PublicApiIT {
  private static final Path RELEASE = Path.of("release");

  /** The release's Javadoc says of each of these that core implements it and may add methods. */
  private static final Set<String> IMPLEMENTED_BY_CORE =
      Set.of(
          "dev.plimsoll.core.KeyUsage",
          "dev.plimsoll.core.LoadedPlugin",
          "dev.plimsoll.core.MetadataFeed",
          "dev.plimsoll.core.MetadataFeed$Event",
          "dev.plimsoll.core.MetadataFeed$Subscriber",
          "dev.plimsoll.core.Storage",
          "dev.plimsoll.core.StorageReport",
          "dev.plimsoll.core.WriteMeter",
          "dev.plimsoll.core.WriteMeter$KeyWrites",
          "dev.plimsoll.core.WriteMeter$Reading",
          "dev.plimsoll.spi.Settings",
          "dev.plimsoll.spi.lister.KubeObject",
          "dev.plimsoll.spi.lister.Lister",
          "dev.plimsoll.spi.lister.ListerSink",
          "dev.plimsoll.spi.lister.ListerSink$Relist",
          "dev.plimsoll.spi.lister.Listers",
          "dev.plimsoll.spi.resolver.ResolverContext",
          "dev.plimsoll.spi.storage.Reload",
          "dev.plimsoll.spi.storage.StorageSink",
          "dev.plimsoll.spi.storage.Usage");

  private static final Set<JApiCompatibilityChangeType> NEW_ABSTRACT_METHOD =
      Set.of(
          JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
          JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

  @TempDir Path folder;

  static List<Library> libraries() {
    return Library.onClassPath();
  }

  static List<String> releasedArtifacts() throws IOException {
    try (Stream<Path> files = Files.list(RELEASE)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".txt"))
          .map(name -> name.replace(".txt", ""))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releasedArtifacts")
  void whatWasReleasedStillLinksAndCompiles(String artifact) throws IOException {
    Library library = library(artifact);
    List<String> released = released(artifact);

    assertThat(released.get(0)).isEqualTo("module " + library.module().name());
    assertThat(breaks(released, library.jar())).isEmpty();
  }

  /** The release is compared with a copy of itself in which one piece of text is replaced. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ' withQuotaBytes ('    | ' withQuota ('         | withQuotaBytes METHOD_REMOVED
          ' DENIED L'            | ' REFUSED L'           | DENIED FIELD_REMOVED
          storage/Advice java    | storage/Hint java      | Advice CLASS_REMOVED
          priority ()I           | priority ()J           | priority METHOD_RETURN_TYPE_CHANGED
          currentKeys (          | keys (                 | keys METHOD_ADDED_TO_INTERFACE
          storage/StoreMember;>  | storage/Advice;>       | members METHOD_RETURN_TYPE_GENERICS_CHANGED
          storage/StoreMember;>  | storage/Advice;>       | withMembers METHOD_PARAMETER_GENERICS_CHANGED
          """)
  void aBreakIsFound(String before, String after, String expected) throws IOException {
    List<String> released = released("plimsoll-spi");
    List<String> changed = released.stream().map(line -> line.replace(before, after)).toList();

    assertThat(breaks(released, Signatures.writeJar(changed, folder.resolve("changed.jar"))))
        .anyMatch(found -> found.endsWith(expected));
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void noSignatureMentionsAnInternalType(Library library) throws IOException {
    assertThat(Signatures.of(library.jar())).noneMatch(line -> line.contains("/internal/"));
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void packagesAreWithinTheModulesName(Library library) {
    String name = library.module().name();

    assertThat(library.module().packages())
        .isNotEmpty()
        .allSatisfy(each -> assertThat(each + ".").startsWith(name + "."));
  }

  private static Library library(String artifact) {
    return libraries().stream()
        .filter(library -> library.artifact().equals(artifact))
        .findFirst()
        .orElseThrow(() -> new AssertionError(artifact + " was released, and is gone"));
  }

  private static List<String> released(String artifact) throws IOException {
    return Files.readAllLines(RELEASE.resolve(artifact + ".txt"));
  }

  /** Returns each incompatible change that japicmp finds between the signatures and the jar. */
  private List<String> breaks(List<String> released, Path jar) throws IOException {
    Path oldJar = Signatures.writeJar(released, folder.resolve("released.jar"));
    List<String> found = new ArrayList<>();
    for (JApiClass type : compare(oldJar, jar)) {
      boolean mayGrow = IMPLEMENTED_BY_CORE.contains(type.getFullyQualifiedName());
      for (Element element : elementsOf(type)) {
        element.verdict.getCompatibilityChanges().stream()
            .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
            .filter(change -> !(mayGrow && NEW_ABSTRACT_METHOD.contains(change.getType())))
            .filter(change -> !isStillInherited(type, element.verdict))
            .forEach(change -> found.add(element.name + " " + change.getType()));
      }
    }
    return found;
  }

  /** japicmp calls a method removed if it has moved up to an interface in another library. */
  private static boolean isStillInherited(JApiClass type, JApiCompatibility part) {
    if (!(part instanceof JApiMethod method)
        || method.getChangeStatus() != JApiChangeStatus.REMOVED) {
      return false;
    }
    CtMethod old = method.getOldMethod().orElseThrow();
    return type.getNewClass().stream()
        .flatMap(current -> Stream.of(current.getMethods()))
        .anyMatch(
            inherited ->
                inherited.getName().equals(old.getName())
                    && inherited.getSignature().equals(old.getSignature())
                    && inherited.getModifiers() == old.getModifiers()
                    && Objects.equals(inherited.getGenericSignature(), old.getGenericSignature()));
  }

  private record Element(String name, JApiCompatibility verdict) {}

  /** Returns every part of a class on which japicmp records changes. */
  private static List<Element> elementsOf(JApiClass type) {
    String name = type.getFullyQualifiedName();
    List<Element> elements = new ArrayList<>();
    BiConsumer<String, List<? extends JApiCompatibility>> add =
        (member, parts) -> parts.forEach(part -> elements.add(new Element(name + member, part)));
    add.accept("", List.of(type, type.getSuperclass()));
    add.accept("", type.getInterfaces());
    add.accept("", type.getGenericTemplates());
    type.getFields().forEach(field -> add.accept("." + field.getName(), List.of(field)));
    type.getMethods()
        .forEach(method -> add.accept("." + method.getName(), List.of(method.getReturnType())));
    for (JApiBehavior callable :
        Stream.<JApiBehavior>concat(type.getConstructors().stream(), type.getMethods().stream())
            .toList()) {
      add.accept("." + callable.getName(), List.of(callable));
      add.accept("." + callable.getName(), callable.getParameters());
      add.accept("." + callable.getName(), callable.getGenericTemplates());
    }
    return elements;
  }

  /** Returns japicmp's comparison of each class that the old jar has. */
  private static List<JApiClass> compare(Path oldJar, Path newJar) {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.setNoAnnotations(true);
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(classPathAfter(oldJar));
    options.setNewClassPath(classPathAfter(newJar));
    return new JarArchiveComparator(options)
            .compare(
                new JApiCmpArchive(oldJar.toFile(), "released"),
                new JApiCmpArchive(newJar.toFile(), "current"))
            .stream()
            .filter(type -> type.getOldClass().isPresent())
            .toList();
  }

  private static List<String> classPathAfter(Path jar) {
    return Stream.concat(Stream.of(jar.toString()), Library.classPath().stream()).toList();
  }
}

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PublicApiIT {
  private static final Path RELEASE = Path.of("release");

  /** Its reports come with the plugins now, as the changelog says. */
  private static final String RETIRED = "plimsoll-reports";

  /** The release's Javadoc says of each of these that core implements it and may add methods. */
  private static final Set<String> IMPLEMENTED_BY_CORE =
      Set.of(
          "dev.plimsoll.core.LoadedPlugin",
          "dev.plimsoll.core.MetadataFeed",
          "dev.plimsoll.core.MetadataFeed$Event",
          "dev.plimsoll.core.MetadataFeed$Subscriber",
          "dev.plimsoll.core.Reports",
          "dev.plimsoll.core.Storage",
          "dev.plimsoll.spi.Settings",
          "dev.plimsoll.spi.lister.KubeObject",
          "dev.plimsoll.spi.lister.Lister",
          "dev.plimsoll.spi.lister.ListerSink",
          "dev.plimsoll.spi.lister.ListerSink$Relist",
          "dev.plimsoll.spi.lister.Listers",
          "dev.plimsoll.spi.report.ReportContext",
          "dev.plimsoll.spi.report.Selection",
          "dev.plimsoll.spi.resolver.ResolverContext",
          "dev.plimsoll.spi.storage.Reload",
          "dev.plimsoll.spi.storage.StorageActivity",
          "dev.plimsoll.spi.storage.StorageReader",
          "dev.plimsoll.spi.storage.StorageSink",
          "dev.plimsoll.spi.storage.StorageSummary",
          "dev.plimsoll.spi.storage.StoredKey",
          "dev.plimsoll.spi.storage.Usage");

  /** The breaks that were made on purpose. The changelog gives the upgrade step of each. */
  private static final List<String> ACCEPTED =
      List.of(
          "dev.plimsoll.core.Storage.report METHOD_REMOVED",
          "dev.plimsoll.core.StorageReport CLASS_REMOVED",
          "dev.plimsoll.server.PlimsollServer$Builder.enable METHOD_REMOVED",
          "dev.plimsoll.server.PlimsollServer$Part CLASS_REMOVED",
          "dev.plimsoll.spi.resolver.Reason SUPERCLASS_REMOVED");

  private static final Set<JApiCompatibilityChangeType> NEW_ABSTRACT_METHOD =
      Set.of(
          JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
          JApiCompatibilityChangeType.METHOD_NOW_ABSTRACT,
          JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

  @TempDir Path folder;

  static List<Library> libraries() {
    return Library.onClassPath();
  }

  private static List<String> releasedArtifacts() throws IOException {
    try (Stream<Path> files = Files.list(RELEASE)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".txt"))
          .map(name -> name.replace(".txt", ""))
          .sorted()
          .toList();
    }
  }

  @Test
  void whatTheManualShowedStillLinksAndCompiles() throws IOException {
    assertThat(breaks(libraries().stream().map(Library::jar).toList())).hasSameElementsAs(ACCEPTED);
  }

  @Test
  void eachArtifactAndModuleIsStillThere() throws IOException {
    for (String artifact : releasedArtifacts()) {
      if (!artifact.equals(RETIRED)) {
        assertThat(libraries()).map(Library::artifact).contains(artifact);
        assertThat(libraries())
            .map(library -> "module " + library.module().name())
            .contains(released(artifact).get(0));
      }
    }
  }

  /** The release is compared with a copy of itself in which one piece of text is replaced. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ' averageBytes ('      | ' meanBytes ('         | averageBytes METHOD_REMOVED
          ' DENIED Ldev'         | ' REFUSED Ldev'        | DENIED FIELD_REMOVED
          storage/KeySet java    | storage/Keys java      | KeySet CLASS_REMOVED
          priority ()I           | priority ()J           | priority METHOD_RETURN_TYPE_CHANGED
          currentKeys (          | keys (                 | keys METHOD_ADDED_TO_INTERFACE
          resolver/Reason;>      | storage/Advice;>       | reasons METHOD_RETURN_TYPE_GENERICS_CHANGED
          report/Diagnostic;>    | storage/Advice;>       | withDiagnostics METHOD_PARAMETER_GENERICS_CHANGED
          """)
  void aBreakIsFound(String before, String after, String expected) throws IOException {
    assertThat(breaksAfterReplacing(before, after)).anyMatch(found -> found.endsWith(expected));
  }

  @ParameterizedTest
  @CsvSource({"' meterWrites (', ' meter ('", "core/ActivitySampler java, core/Sampling java"})
  void whatTheManualDidNotShowMayChange(String before, String after) throws IOException {
    assertThat(breaksAfterReplacing(before, after)).isEmpty();
  }

  private List<String> breaksAfterReplacing(String before, String after) throws IOException {
    List<String> changed = released().stream().map(line -> line.replace(before, after)).toList();
    assertThat(changed).isNotEqualTo(released());
    return breaks(List.of(Signatures.writeJar(changed, folder.resolve("changed.jar"))));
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

    // One artifact only brings the others.
    assertThat(library.module().packages().isEmpty())
        .isEqualTo(library.artifact().equals("plimsoll-plugins-k8s"));
    assertThat(library.module().packages())
        .allSatisfy(each -> assertThat(each + ".").startsWith(name + "."));
  }

  /** Returns the whole release as one module, since a type is free to move between jars. */
  private static List<String> released() throws IOException {
    List<String> all = new ArrayList<>(List.of("module all"));
    for (String artifact : releasedArtifacts()) {
      released(artifact).stream().skip(1).forEach(all::add);
    }
    return all;
  }

  private static List<String> released(String artifact) throws IOException {
    return Files.readAllLines(RELEASE.resolve(artifact + ".txt"));
  }

  /** Returns each incompatible change that japicmp finds in what the release's manual showed. */
  private List<String> breaks(List<Path> jars) throws IOException {
    Path oldJar = Signatures.writeJar(released(), folder.resolve("released.jar"));
    ShownApi shown =
        new ShownApi(released(), Set.of(Files.readString(RELEASE.resolve("SHOWN")).split("\\s+")));
    List<String> found = new ArrayList<>();
    for (JApiClass type : compare(oldJar, jars)) {
      String name = type.getFullyQualifiedName();
      if (!shown.hasType(name)) {
        continue;
      }
      if (type.getNewClass().isEmpty()) {
        found.add(name + " " + JApiCompatibilityChangeType.CLASS_REMOVED);
        continue;
      }
      boolean mayGrow = IMPLEMENTED_BY_CORE.contains(name);
      for (Element element : elementsOf(type)) {
        element.verdict.getCompatibilityChanges().stream()
            .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
            .filter(
                change ->
                    NEW_ABSTRACT_METHOD.contains(change.getType())
                        ? !mayGrow
                        : element.member.isEmpty() || shown.hasMember(name, element.member))
            .filter(change -> !isStillInherited(type, element.verdict))
            .forEach(
                change ->
                    found.add(
                        name
                            + (element.member.isEmpty() ? " " : "." + element.member + " ")
                            + change.getType()));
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

  private record Element(String member, JApiCompatibility verdict) {}

  /** Returns every part of a class on which japicmp records changes. */
  private static List<Element> elementsOf(JApiClass type) {
    List<Element> elements = new ArrayList<>();
    BiConsumer<String, List<? extends JApiCompatibility>> add =
        (member, parts) -> parts.forEach(part -> elements.add(new Element(member, part)));
    add.accept("", List.of(type, type.getSuperclass()));
    add.accept("", type.getInterfaces());
    add.accept("", type.getGenericTemplates());
    type.getFields().forEach(field -> add.accept(field.getName(), List.of(field)));
    type.getMethods()
        .forEach(method -> add.accept(method.getName(), List.of(method.getReturnType())));
    for (JApiBehavior callable :
        Stream.<JApiBehavior>concat(type.getConstructors().stream(), type.getMethods().stream())
            .toList()) {
      String member = callable instanceof JApiMethod ? callable.getName() : "<init>";
      add.accept(member, List.of(callable));
      add.accept(member, callable.getParameters());
      add.accept(member, callable.getGenericTemplates());
    }
    return elements;
  }

  /** Returns japicmp's comparison of each class that the old jar has. */
  private static List<JApiClass> compare(Path oldJar, List<Path> newJars) {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.setNoAnnotations(true);
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(classPathAfter(List.of(oldJar)));
    options.setNewClassPath(classPathAfter(newJars));
    return new JarArchiveComparator(options)
            .compare(
                List.of(new JApiCmpArchive(oldJar.toFile(), "released")),
                newJars.stream().map(jar -> new JApiCmpArchive(jar.toFile(), "current")).toList())
            .stream()
            .filter(type -> type.getOldClass().isPresent())
            .toList();
  }

  private static List<String> classPathAfter(List<Path> jars) {
    return Stream.concat(jars.stream().map(Path::toString), Library.classPath().stream()).toList();
  }
}

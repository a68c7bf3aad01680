package dev.plimsoll.cli;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.PlimsollModule;
import dev.plimsoll.core.PluginCatalog;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.spi.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The module boundaries. It is here because this module sees all the others. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.plimsoll");

  private static final DescribedPredicate<JavaClass> LIBRARY =
      resideOutsideOfPackages(
          "dev.plimsoll.cli..", "dev.plimsoll.testkit..", "dev.plimsoll.fixtures..");

  private static final Path ROOT = Path.of("../..");
  private static final String MAIN = "/src/main/java/";
  private static final Pattern INTERNAL = Pattern.compile("dev\\.plimsoll[a-z0-9.]*\\.internal\\b");

  /** These only put the other packages together. */
  private static final DescribedPredicate<JavaClass> ASSEMBLERS =
      belongToAnyOf(
          Plugin.class,
          Plimsoll.class,
          PlimsollModule.class,
          PluginCatalog.class,
          PlimsollServer.class);

  /** A name that starts with a dot is within {@code dev.plimsoll}. No list here has a feature. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".spi.. |",
        ".toolkit.. |",
        ".api.. |",
        ".core.. | .toolkit com.google.inject.. jakarta.inject.. com.google.common..",
        ".formats.. | com.google.protobuf.. tools.jackson.. org.apache.commons.compress.."
            + " org.tukaani.xz io.airlift.compress..",
        ".etcd.. | .toolkit .formats.. io.etcd.jetcd.. io.grpc.. io.netty.."
            + " com.google.protobuf.. com.google.common.. org.bouncycastle..",
        ".k8s.model.. | .toolkit .api.. .formats.. tools.jackson.. com.google.common..",
        ".k8s .k8s.internal.. | .toolkit .api.. .formats.. .k8s.model.. io.fabric8.."
            + " com.google.protobuf.. tools.jackson.. org.snakeyaml.. org.apache.hc..",
        ".testkit.. | org.junit.. tools.jackson.. org.snakeyaml.. io.fabric8..",
        ".render.. | tools.jackson..",
        ".server.. | .toolkit.. .core .render.. org.bouncycastle.. org.eclipse.jetty.."
            + " io.grpc.. io.netty.. io.prometheus.. com.google..",
        ".cli.. | .toolkit .core .render.. .server com.jayway.jsonpath picocli.."
            + " tools.jackson.. com.google.common.."
      })
  void aModuleUsesOnlyTheSpiAndWhatIsListed(String module, String allowed) {
    usesOnly(module, requireNonNullElse(allowed, ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "storage",
        "k8s.check",
        "k8s.workloads",
        "k8s.nodes",
        "k8s.simulation",
        "k8s.capacity",
        "k8s.vpa"
      })
  void aFeatureUsesNoOtherFeatureNoSourceAndNoHost(String feature) {
    usesOnly(
        "." + feature + "..",
        ".toolkit.. .api.. .formats.. .k8s.model.. tools.jackson.. com.google.common.."
            + " com.networknt..");
  }

  private static void usesOnly(String module, String allowed) {
    classes()
        .that()
        .resideInAnyPackage(packages(module))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            packages("java.. javax.. org.jspecify.. .spi.. " + module + " " + allowed))
        .check(PRODUCT);
  }

  private static String[] packages(String names) {
    return Stream.of(names.split(" "))
        .map(name -> name.startsWith(".") ? "dev.plimsoll" + name : name)
        .toArray(String[]::new);
  }

  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("dev.plimsoll.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(ASSEMBLERS, alwaysTrue())
        .check(PRODUCT);
  }

  /** It reads sources, since the benchmarks and the examples are not on this class path. */
  @Test
  void noModuleUsesAnothersInternals() throws IOException {
    List<String> trespasses = new ArrayList<>();
    for (Path file : mainSources()) {
      Path module = Path.of(file.toString().substring(0, file.toString().indexOf(MAIN)) + MAIN);
      INTERNAL
          .matcher(Files.readString(file))
          .results()
          .map(MatchResult::group)
          .filter(used -> !Files.isDirectory(module.resolve(used.replace('.', '/'))))
          .forEach(used -> trespasses.add(file + " uses " + used));
    }
    assertThat(trespasses).isEmpty();
  }

  @Test
  void noClassNameIsUsedTwice() throws IOException {
    assertThat(
            mainSources().stream()
                .filter(
                    file ->
                        !file.startsWith(ROOT.resolve("examples"))
                            && !file.endsWith("package-info.java"))
                .collect(groupingBy(Path::getFileName))
                .values()
                .stream()
                .filter(files -> files.size() > 1))
        .isEmpty();
  }

  private static List<Path> mainSources() throws IOException {
    try (Stream<Path> files = Files.walk(ROOT)) {
      List<Path> found =
          files.filter(file -> file.toString().matches(".*" + MAIN + ".*\\.java")).toList();
      assertThat(found).anyMatch(file -> file.endsWith("dev/plimsoll/spi/Plugin.java"));
      return found;
    }
  }

  @Test
  void libraryCodeNeverPrints() {
    noClasses().that(LIBRARY).should(GeneralCodingRules.ACCESS_STANDARD_STREAMS).check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "java.lang.System exit|getenv|set.*|clearProperty|getProperties",
        "java.lang.Runtime exit|halt|addShutdownHook",
        "java.lang.Thread setDefault.*|dumpStack",
        "java.security.Security add.*|insert.*|remove.*|set.*",
        "java.util.logging.* .*",
        "javax?\\..* setDefault(SSL.*|Hostname.*)?|setURLStreamHandlerFactory"
      })
  void libraryCodeNeverExitsOrTouchesTheJvmsState(String type, String methods) {
    noClasses()
        .that(LIBRARY)
        .should()
        .accessTargetWhere(
            describe(
                type + " " + methods,
                access ->
                    access.getTargetOwner().getName().matches(type)
                        && access.getName().matches(methods)))
        .check(PRODUCT);
  }

  /** Generated code caches its descriptors in such fields. */
  @Test
  void libraryCodeHasNoStaticVariables() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat(LIBRARY.and(resideOutsideOfPackages("..wire")))
        .should()
        .beFinal()
        .check(PRODUCT);
  }
}

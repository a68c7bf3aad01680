package dev.plimsoll.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNullElse;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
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
      resideOutsideOfPackages("dev.plimsoll.cli..", "dev.plimsoll.testkit..");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "spi |",
        "core | com.google.inject.. jakarta.inject.. com.google.common..",
        "formats | com.google.protobuf.. tools.jackson.. org.apache.commons.compress.."
            + " org.tukaani.xz io.airlift.compress..",
        "etcd | dev.plimsoll.formats.. io.etcd.jetcd.. io.grpc.. io.netty.."
            + " com.google.protobuf.. com.google.common.. org.bouncycastle..",
        "api | ",
        "k8s | dev.plimsoll.api.. dev.plimsoll.formats.. io.fabric8.. com.google.protobuf.."
            + " tools.jackson.. com.networknt.. org.snakeyaml.. org.apache.hc..",
        "testkit | org.junit.. tools.jackson..",
        "render | tools.jackson..",
        "reports | dev.plimsoll.formats dev.plimsoll.api.. tools.jackson.."
            + " com.google.common..",
        "server | dev.plimsoll.core dev.plimsoll.render.. dev.plimsoll.reports org.bouncycastle.."
            + " dev.plimsoll.api.. org.eclipse.jetty.. io.grpc.. io.netty.. io.prometheus.."
            + " com.google..",
        "cli | dev.plimsoll.core dev.plimsoll.render.. dev.plimsoll.server com.jayway.jsonpath"
            + " picocli.. tools.jackson.. com.google.common.."
      })
  void aModuleUsesOnlyTheSpiAndWhatIsListed(String module, String allowed) {
    String packages =
        "java.. javax.. org.jspecify.. dev.plimsoll.spi.. dev.plimsoll."
            + module
            + ".. "
            + requireNonNullElse(allowed, "");
    classes()
        .that()
        .resideInAPackage("dev.plimsoll." + module + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages.split(" "))
        .check(PRODUCT);
  }

  /**
   * A module's public package assembles its internal ones, and core's also has their interfaces.
   */
  @ParameterizedTest
  @ValueSource(strings = {"core", "formats", "etcd", "k8s", "reports", "server", "cli"})
  void aModulesInternalPackagesFormNoCycle(String module) {
    JavaClasses internal =
        PRODUCT.that(
            JavaClass.Predicates.resideInAPackage("dev.plimsoll." + module + ".internal.."));
    slices().matching("dev.plimsoll.(**)").should().beFreeOfCycles().check(internal);
  }

  @Test
  void modulesFormNoCycle() {
    slices().matching("dev.plimsoll.(*)..").should().beFreeOfCycles().check(PRODUCT);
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

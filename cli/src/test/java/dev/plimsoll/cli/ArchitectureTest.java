package dev.plimsoll.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNullElse;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The module boundaries. It is here because this module sees all the others. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.plimsoll");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "spi |",
        "core | com.google.inject.. jakarta.inject..",
        "etcd | io.etcd.jetcd.api.. io.grpc.. io.netty.. com.google.protobuf.. com.google.common.."
            + " org.bouncycastle..",
        "api | ",
        "k8s | dev.plimsoll.api.. io.fabric8.. com.google.protobuf.. tools.jackson.core.."
            + " org.snakeyaml..",
        "testkit | org.junit..",
        "reports | dev.plimsoll.core dev.plimsoll.api.. tools.jackson.."
            + " com.fasterxml.jackson.annotation.. com.google.common..",
        "server | dev.plimsoll.core dev.plimsoll.api.. dev.plimsoll.reports.."
            + " com.sun.net.httpserver io.grpc.. io.netty.. io.prometheus.. com.google..",
        "cli | dev.plimsoll.core dev.plimsoll.api.. dev.plimsoll.reports.. dev.plimsoll.server.."
            + " picocli.. tools.jackson.. com.fasterxml.jackson.annotation.. com.google.common.."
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

  @Test
  void modulesFormNoCycle() {
    slices().matching("dev.plimsoll.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void libraryCodeNeverPrintsExitsOrTouchesGlobalState() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.plimsoll.cli..", "dev.plimsoll.testkit..")
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .orShould()
        .callMethod(System.class, "getenv", String.class)
        .check(PRODUCT);
  }
}

package dev.beforehand.harness;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.beforehand");

  @Test
  void modulesDependInOneDirection() {
    LayeredArchitecture layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module :
        List.of("histories", "impl", "faults", "checker", "reports", "explore", "harness")) {
      layers = layers.layer(module).definedBy("dev.beforehand." + module + "..");
    }
    layers
        .whereLayer("histories")
        .mayNotAccessAnyLayer()
        .whereLayer("impl")
        .mayOnlyAccessLayers("histories")
        .whereLayer("faults")
        .mayOnlyAccessLayers("histories", "impl")
        .whereLayer("checker")
        .mayOnlyAccessLayers("histories")
        .whereLayer("reports")
        .mayOnlyAccessLayers("histories", "checker")
        .whereLayer("explore")
        .mayOnlyAccessLayers("histories", "impl", "faults", "checker")
        .check(CLASSES);
  }

  @Test
  void noTwoTypesShareAName() {
    assertThat(
            CLASSES.stream()
                .filter(
                    type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .map(type -> type.getSimpleName()))
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyTheStepFunctionCallsHandlers() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(StepFunction.class, Protocol.class)
        .should()
        .callMethod(Service.class, "onMessage", Object.class, Received.class, Context.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheArbitrariesNeedJqwik() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.beforehand.harness.jqwik")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("net.jqwik..", "dev.beforehand.harness.jqwik")
        .check(CLASSES);
  }

  @Test
  void theLibraryNeedsNoCommandLineLibraries() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.beforehand.harness.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("picocli..", "me.tongfei..")
        .check(CLASSES);
  }
}

package dev.beforehand.harness;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.OperationCoverage;
import dev.beforehand.checker.ReadingLine;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.histories.HistoryFormat;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.Recorder;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Stamps;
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
        List.of(
            "histories",
            "threads",
            "impl",
            "faults",
            "checker",
            "workloads",
            "reports",
            "explore",
            "harness")) {
      layers = layers.layer(module).definedBy("dev.beforehand." + module + "..");
    }
    layers
        .whereLayer("histories")
        .mayNotAccessAnyLayer()
        .whereLayer("threads")
        .mayNotAccessAnyLayer()
        .whereLayer("impl")
        .mayOnlyAccessLayers("histories", "threads")
        .whereLayer("faults")
        .mayOnlyAccessLayers("histories", "threads", "impl")
        .whereLayer("checker")
        .mayOnlyAccessLayers("histories")
        .whereLayer("workloads")
        .mayOnlyAccessLayers("histories", "impl", "checker")
        .whereLayer("reports")
        .mayOnlyAccessLayers("histories", "checker")
        .whereLayer("explore")
        .mayOnlyAccessLayers("histories", "impl", "faults", "checker")
        .check(CLASSES);
  }

  @Test
  void packagesImportEachOtherInNoCircle() {
    slices().assignedFrom(new Units()).should().beFreeOfCycles().check(CLASSES);
  }

  /** The units among which there may be no circle. Most are one package. */
  private static final class Units implements SliceAssignment {
    /**
     * The API fixes the package of these types, and so each list is a unit by itself. An entry
     * point stands above the subpackages that do its work, none of which may use it; a plain value
     * stands below them.
     */
    private static final List<List<Class<?>>> APART =
        List.of(
            List.of(
                Importer.class,
                HistoryFormat.class,
                JsonReader.class,
                Recorder.class,
                Stamps.class),
            List.of(Stamp.class, InputException.class),
            List.of(Checker.class, Result.class, ReadingLine.class, OperationCoverage.class),
            List.of(Linearizable.class),
            List.of(Outcome.class, Failure.class, Report.class, Shard.class, Runtimes.class));

    /**
     * The packages in each list count as one: traits name workloads, and nodes are run by steps.
     */
    private static final List<List<String>> JOINED =
        List.of(List.of("impl", "impl.workloads"), List.of("impl.nodes", "impl.step"));

    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      if (!type.getPackageName().startsWith("dev.beforehand.")) {
        return SliceIdentifier.ignore();
      }
      for (List<Class<?>> unit : APART) {
        if (belongToAnyOf(unit.toArray(Class<?>[]::new)).test(type)) {
          return SliceIdentifier.of(unit.get(0).getSimpleName());
        }
      }
      String name = type.getPackageName().substring("dev.beforehand.".length());
      return SliceIdentifier.of(
          JOINED.stream()
              .filter(unit -> unit.contains(name))
              .map(unit -> unit.get(0))
              .findFirst()
              .orElse(name));
    }

    @Override
    public String getDescription() {
      return "packages";
    }
  }

  @Test
  void theRuntimesOfOurOwnNodesKnowNoRealLocks() {
    noClasses()
        .that()
        .resideInAnyPackage("..faults.net..", "..faults.docker..", "..faults.toxiproxy..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..faults.locks..")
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

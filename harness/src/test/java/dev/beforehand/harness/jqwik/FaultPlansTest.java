package dev.beforehand.harness.jqwik;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.histories.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.PerProperty;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import org.junit.jupiter.api.Test;

/** Properties that theory says are false: jqwik must find that out, and shrink the plan. */
class FaultPlansTest {
  /** Turns a property's failure into its success, if the plan shrank to one fault. */
  public static final class MustFail implements PerProperty.Lifecycle {
    @Override
    public void onSuccess() {
      throw new AssertionError("no plan showed the predicted failure");
    }

    @Override
    public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
      List<?> plan = (List<?>) result.falsifiedParameters().orElseThrow().get(0);
      assertThat(plan).hasSize(1);
      String message = result.throwable().orElseThrow().getMessage();
      Matcher page = Pattern.compile("(?m)^Report: (.*)$").matcher(message);
      assertThat(page.find()).as(message).isTrue();
      assertThat(Path.of(page.group(1))).isNotEmptyFile();
      return result.mapToSuccessful();
    }
  }

  private static void assertKeeps(String protocol, String property, List<Fault> plan) {
    Path kept = Path.of(System.getProperty("beforehand.out", "target/beforehand"), "jqwik");
    Beforehand.test(protocol)
        .plan(plan)
        .properties(property)
        .runs(8)
        .shrink(false)
        .reportTo(kept)
        .run()
        .assertNotViolated();
  }

  @Provide
  Arbitrary<List<Fault>> reorder() {
    return FaultPlans.of(3, "skew", "reorder");
  }

  @Provide
  Arbitrary<List<Fault>> crash() {
    return FaultPlans.of(3, "delay", "crash");
  }

  @Provide
  Arbitrary<List<Fault>> loss() {
    return FaultPlans.of(3, "pause", "loss");
  }

  @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.FULL)
  @PerProperty(MustFail.class)
  void reorderCostsLamportExclusion(@ForAll("reorder") List<Fault> plan) {
    assertKeeps("lamport", "exclusion", plan);
  }

  @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.FULL)
  @PerProperty(MustFail.class)
  void aCrashCostsLamportProgress(@ForAll("crash") List<Fault> plan) {
    assertKeeps("lamport", "progress", plan);
  }

  @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.FULL)
  @PerProperty(MustFail.class)
  void lossCostsRicartAgrawalaProgress(@ForAll("loss") List<Fault> plan) {
    assertKeeps("ricart-agrawala", "progress", plan);
  }

  @Property(tries = 200, seed = "1")
  void aPlanCrashesOneProcessAtMost(@ForAll("crash") List<Fault> plan) {
    assertThat(plan).filteredOn(fault -> fault.kind() == FaultKind.CRASH).hasSizeLessThan(2);
  }

  @Test
  void aPlanOfNoKindIsRefused() {
    assertThatThrownBy(() -> FaultPlans.of(3, "none")).isInstanceOf(InputException.class);
  }
}

package dev.beforehand.checker;

import dev.beforehand.checker.clocks.ClockCondition;
import dev.beforehand.checker.clocks.StampOrder;
import dev.beforehand.checker.leases.NoLostUpdate;
import dev.beforehand.checker.leases.SingleGrant;
import dev.beforehand.checker.leases.WithinLease;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.locks.FencingTokens;
import dev.beforehand.checker.locks.MutualExclusion;
import dev.beforehand.checker.locks.Progress;
import dev.beforehand.checker.locks.RequestOrder;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The entry point of the checker. It has the built-in properties, and judges a history for them or
 * for a user's own.
 */
public final class Checker {
  /** The name under which a run is reported that stopped because the code under test failed. */
  public static final String HANDLERS = "handlers";

  public static final Property CLOCK_CONDITION = new ClockCondition();
  public static final Property EXCLUSION = new MutualExclusion();
  public static final Property ORDER = new RequestOrder();
  public static final Property PROGRESS = new Progress();
  public static final Property FENCING = new FencingTokens();
  public static final Property SINGLE_GRANT = new SingleGrant();
  public static final Property WITHIN_LEASE = new WithinLease();
  public static final Property NO_LOST_UPDATE = new NoLostUpdate();
  public static final Property STAMP_ORDER = new StampOrder();
  public static final Property LINEARIZABLE = new Linearizable();

  private static final List<Property> BUILT_IN =
      List.of(
          CLOCK_CONDITION,
          EXCLUSION,
          ORDER,
          PROGRESS,
          FENCING,
          SINGLE_GRANT,
          WITHIN_LEASE,
          NO_LOST_UPDATE,
          STAMP_ORDER,
          LINEARIZABLE);

  private Checker() {}

  public static List<Property> builtIn() {
    return BUILT_IN;
  }

  /**
   * The built-in property of this name, in any letter case.
   *
   * @throws InputException if there is none
   */
  public static Property property(String name) {
    return BUILT_IN.stream()
        .filter(property -> property.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                InputException.unknown(
                    "property", name, BUILT_IN.stream().map(Property::name).toList()));
  }

  /** Judges the properties that the header lists, or else those that the history can speak to. */
  public static Result check(History history) {
    Analysis analysis = new Analysis(history);
    return check(analysis, propertiesOf(analysis));
  }

  /** Judges the built-in properties of these names. */
  public static Result check(History history, String... properties) {
    return check(new Analysis(history), Arrays.stream(properties).map(Checker::property).toList());
  }

  /**
   * Judges these properties.
   *
   * @throws InputException if the history is not well formed
   */
  public static Result check(Analysis analysis, List<Property> properties) {
    History history = analysis.history();
    if (history.hasMessages()) {
      // A causal cycle is bad input, whatever was asked.
      analysis.graph();
    }
    Map<String, Finding> findings = new LinkedHashMap<>();
    String error = history.ending().error();
    if (error != null) {
      List<Integer> last = history.size() == 0 ? List.of() : List.of(history.size() - 1);
      findings.put(
          HANDLERS, Finding.violated(new Violation(HANDLERS, error, new Witness.Events(last))));
    }
    for (Property property : properties) {
      findings.put(
          property.name(),
          history.size() == 0
              ? Finding.untested("the history has no events")
              : property.check(analysis));
    }
    return new Result(analysis, findings);
  }

  /** The properties that the header lists, or else those that the history can speak to. */
  public static List<Property> propertiesOf(Analysis analysis) {
    List<String> listed = analysis.history().header().properties();
    if (listed.isEmpty()) {
      return BUILT_IN.stream().filter(property -> property.appliesTo(analysis)).toList();
    }
    return listed.stream().map(Checker::listed).toList();
  }

  /** The property that a file names. If only its author's code can judge it, it is unknown. */
  public static Property listed(String name) {
    try {
      return property(name);
    } catch (InputException e) {
      return new UnavailableProperty(name, "the file names an " + e.getMessage());
    }
  }

  private record UnavailableProperty(String name, String reason) implements Property {
    @Override
    public Finding check(Analysis analysis) {
      return Finding.unknown(reason);
    }
  }
}

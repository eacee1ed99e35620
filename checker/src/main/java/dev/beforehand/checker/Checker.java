package dev.beforehand.checker;

import dev.beforehand.checker.clocks.ClockCondition;
import dev.beforehand.checker.clocks.Monotonic;
import dev.beforehand.checker.clocks.NearTime;
import dev.beforehand.checker.clocks.StampOrder;
import dev.beforehand.checker.leases.NoLostUpdate;
import dev.beforehand.checker.leases.Renewal;
import dev.beforehand.checker.leases.SingleGrant;
import dev.beforehand.checker.leases.WithinLease;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.locks.FencingTokens;
import dev.beforehand.checker.locks.MutualExclusion;
import dev.beforehand.checker.locks.Progress;
import dev.beforehand.checker.locks.RequestOrder;
import dev.beforehand.checker.readings.PropertyChoice;
import dev.beforehand.checker.readings.ReadingReview;
import dev.beforehand.checker.services.EventualLeader;
import dev.beforehand.checker.services.SameAsUncut;
import dev.beforehand.checker.services.SingleLeader;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The entry point of the checker. It has the built-in properties, and judges a history for them or
 * for a user's own.
 */
public final class Checker {
  /** The name under which a run is reported that stopped because the code under test failed. */
  public static final String HANDLERS = "handlers";

  /** The name of the unknown finding about operations that no property judged. */
  public static final String OPERATIONS = "operations";

  public static final Property CLOCK_CONDITION = new ClockCondition();
  public static final Property EXCLUSION = new MutualExclusion();
  public static final Property ORDER = new RequestOrder();
  public static final Property PROGRESS = new Progress();
  public static final Property FENCING = new FencingTokens();
  public static final Property SINGLE_GRANT = new SingleGrant();
  public static final Property WITHIN_LEASE = new WithinLease();
  public static final Property NO_LOST_UPDATE = new NoLostUpdate();
  public static final Property STAMP_ORDER = new StampOrder();
  public static final Property MONOTONIC = new Monotonic();
  public static final Property NEAR_TIME = new NearTime();
  public static final Property RENEWAL = new Renewal();
  public static final Property SAME_AS_UNCUT = new SameAsUncut();
  public static final Property SINGLE_LEADER = new SingleLeader();
  public static final Property EVENTUAL_LEADER = new EventualLeader();
  public static final Property LINEARIZABLE = new Linearizable();

  private static final List<Property> BUILT_IN =
      Stream.concat(
              Stream.of(
                  CLOCK_CONDITION,
                  EXCLUSION,
                  ORDER,
                  PROGRESS,
                  FENCING,
                  SINGLE_GRANT,
                  WITHIN_LEASE,
                  NO_LOST_UPDATE,
                  STAMP_ORDER,
                  MONOTONIC,
                  NEAR_TIME,
                  LINEARIZABLE,
                  RENEWAL,
                  SAME_AS_UNCUT,
                  SINGLE_LEADER,
                  EVENTUAL_LEADER),
              PropertySource.all().flatMap(source -> source.properties().stream()))
          .toList();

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

  /**
   * Judges the properties that the header lists, or else those that the history can speak to. A
   * verdict that another reasonable reading of the history would change is unknown, and so is a
   * history with operations that none of these properties judges.
   */
  public static Result check(History history) {
    Analysis analysis = new Analysis(history);
    PropertyChoice choice =
        !history.options().properties().isEmpty()
            ? PropertyChoice.CALLER
            : history.header().properties().isEmpty()
                ? PropertyChoice.INFERRED
                : PropertyChoice.HEADER;
    return check(analysis, propertiesOf(analysis), choice);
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
    return check(analysis, properties, PropertyChoice.CALLER);
  }

  private static Result check(Analysis analysis, List<Property> properties, PropertyChoice choice) {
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
    CheckOptions options = history.options();
    for (Property property : properties) {
      options =
          property instanceof Linearizable linearizable
              ? options.overriddenBy(linearizable.options())
              : options;
      findings.put(
          property.name(),
          history.size() == 0
              ? Finding.untested("the history has no events")
              : ReadingReview.review(analysis, property, property.check(analysis), choice));
    }
    OperationCoverage.finding(analysis, properties, choice)
        .ifPresent(finding -> findings.put(OPERATIONS, finding));
    return new Result(
        analysis,
        findings,
        choice == PropertyChoice.CALLER
            ? options.withProperties(Result.properties(findings))
            : options);
  }

  /** The properties that the header lists, or else those that the history can speak to. */
  public static List<Property> propertiesOf(Analysis analysis) {
    List<String> named = analysis.history().options().properties();
    List<String> listed = named.isEmpty() ? analysis.history().header().properties() : named;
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

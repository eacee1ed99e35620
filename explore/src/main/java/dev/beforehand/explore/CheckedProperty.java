package dev.beforehand.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.system.StateSchema.Tracked;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.LockWorkload;
import java.util.Arrays;
import java.util.Optional;

/**
 * The built-in properties that the model checker covers, each with the observation that violates
 * it.
 */
enum CheckedProperty {
  CLOCK_CONDITION(
      Checker.CLOCK_CONDITION,
      Observation.STAMP_NOT_RISING,
      Observation.STAMPED,
      "no event has a stamp"),
  EXCLUSION(
      Checker.EXCLUSION, Observation.TWO_HOLDERS, Observation.GRANT, "no lock is ever granted"),
  ORDER(Checker.ORDER, Observation.OVERTAKEN, Observation.GRANT, "no lock is ever granted"),
  PROGRESS(
      Checker.PROGRESS, Observation.DEADLOCK, Observation.ANSWER, "no request is ever granted"),
  FENCING(
      Checker.FENCING,
      Observation.NUMBER_NOT_RISING,
      Observation.NUMBERED,
      "the lock gives no fencing tokens"),
  STAMP_ORDER(
      Checker.STAMP_ORDER,
      Observation.NUMBER_NOT_RISING,
      Observation.NUMBERED,
      "no stamp is ever returned"),
  LINEARIZABLE(
      Checker.LINEARIZABLE,
      Observation.NOT_LINEARIZABLE,
      Observation.ANSWER,
      "no operation ever succeeds");

  @SuppressWarnings("ImmutableEnumChecker") // The built-in properties have no state.
  private final Property property;

  final Observation violation;

  /**
   * Without this observation the property was never put to the test, for the reason {@link
   * #untested}.
   */
  final Observation tested;

  final String untested;

  CheckedProperty(Property property, Observation violation, Observation tested, String untested) {
    this.property = property;
    this.violation = violation;
    this.tested = tested;
    this.untested = untested;
  }

  /** The constant for a property. One of the user's own has none, whatever its name. */
  static Optional<CheckedProperty> of(Property property) {
    if (property instanceof Linearizable) {
      return Optional.of(LINEARIZABLE);
    }
    return Arrays.stream(values()).filter(check -> check.property.equals(property)).findFirst();
  }

  /** Whether the protocol is of the kind that the property is about. */
  boolean suits(Traits traits) {
    return switch (this) {
      case CLOCK_CONDITION -> traits.hasClock();
      case EXCLUSION, FENCING -> traits.isLock();
      case ORDER -> traits.isLock() && !isSemaphore(traits);
      case STAMP_ORDER -> !traits.isLock();
      case PROGRESS, LINEARIZABLE -> true;
    };
  }

  /** Why the property is not judged for a protocol that it does not suit. */
  String whyUnsuited(Traits traits) {
    return this == ORDER && isSemaphore(traits)
        ? "the lock has several permits, so its grants may rightly arrive in any order"
        : untested;
  }

  private static boolean isSemaphore(Traits traits) {
    return traits.workload() instanceof LockWorkload locks && locks.isSemaphore();
  }

  /** What a search must keep in each state for this property, if anything. */
  Optional<Tracked> tracked() {
    return switch (this) {
      case ORDER -> Optional.of(Tracked.REQUESTS);
      case FENCING, STAMP_ORDER -> Optional.of(Tracked.NUMBERS);
      case LINEARIZABLE -> Optional.of(Tracked.LINEARIZATIONS);
      default -> Optional.empty();
    };
  }
}

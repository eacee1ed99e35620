package dev.beforehand.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.system.StateSchema;
import dev.beforehand.impl.Traits;
import java.util.Arrays;
import java.util.Optional;

/** The built-in properties that the search covers. */
enum CheckedProperty {
  CLOCK_CONDITION(
      "clock-condition", Observation.STAMP_NOT_RISING, Observation.STAMPED, "no event has a stamp"),
  EXCLUSION("exclusion", Observation.TWO_HOLDERS, Observation.GRANT, "no lock is ever granted"),
  ORDER("order", Observation.OVERTAKEN, Observation.GRANT, "no lock is ever granted"),
  PROGRESS("progress", Observation.DEADLOCK, Observation.ANSWER, "no request is ever granted"),
  FENCING(
      "fencing",
      Observation.NUMBER_NOT_RISING,
      Observation.NUMBERED,
      "the lock gives no fencing tokens"),
  STAMP_ORDER(
      "stamp-order",
      Observation.NUMBER_NOT_RISING,
      Observation.NUMBERED,
      "no stamp is ever returned");

  final String property;
  final Observation violation;

  /** Without this sign the property was never put to the test, for the reason {@link #untested}. */
  final Observation tested;

  final String untested;

  CheckedProperty(String property, Observation violation, Observation tested, String untested) {
    this.property = property;
    this.violation = violation;
    this.tested = tested;
    this.untested = untested;
  }

  /** The check of a property. One of the user's own has none, whatever its name. */
  static Optional<CheckedProperty> of(Property property) {
    return Arrays.stream(values())
        .filter(check -> check.property.equals(property.name()))
        .filter(check -> Checker.builtIn().contains(property))
        .findFirst();
  }

  /** Whether the protocol is of the kind that the property is about. */
  boolean suits(Traits traits) {
    return switch (this) {
      case CLOCK_CONDITION -> traits.hasClock();
      case EXCLUSION, ORDER, FENCING -> traits.isLock();
      case STAMP_ORDER -> !traits.isLock();
      case PROGRESS -> true;
    };
  }

  /** What a sweep must keep for this check, if anything. */
  Optional<StateSchema.Tracked> tracked() {
    return switch (this) {
      case ORDER -> Optional.of(StateSchema.Tracked.REQUESTS);
      case FENCING, STAMP_ORDER -> Optional.of(StateSchema.Tracked.NUMBERS);
      default -> Optional.empty();
    };
  }
}

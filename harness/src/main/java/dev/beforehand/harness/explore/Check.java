package dev.beforehand.harness.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.impl.Traits;
import java.util.Arrays;
import java.util.Optional;

/** The built-in properties that the search covers. */
enum Check {
  CLOCK_CONDITION("clock-condition", Sign.STAMP_FALLS, Sign.STAMPED, "no event has a stamp"),
  EXCLUSION("exclusion", Sign.TWO_HOLD, Sign.GRANT, "no lock is ever granted"),
  ORDER("order", Sign.OVERTAKEN, Sign.GRANT, "no lock is ever granted"),
  PROGRESS("progress", Sign.STUCK, Sign.ANSWER, "no request is ever granted"),
  FENCING("fencing", Sign.NUMBER_FALLS, Sign.NUMBERED, "the lock gives no fencing tokens"),
  STAMP_ORDER("stamp-order", Sign.NUMBER_FALLS, Sign.NUMBERED, "no stamp is ever returned");

  final String property;
  final Sign violation;

  /** Without this sign the property was never put to the test, for the reason {@link #untested}. */
  final Sign tested;

  final String untested;

  Check(String property, Sign violation, Sign tested, String untested) {
    this.property = property;
    this.violation = violation;
    this.tested = tested;
    this.untested = untested;
  }

  /** The check of a property. One of the user's own has none, whatever its name. */
  static Optional<Check> of(Property property) {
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
  Optional<Model.Watch> watch() {
    return switch (this) {
      case ORDER -> Optional.of(Model.Watch.REQUESTS);
      case FENCING, STAMP_ORDER -> Optional.of(Model.Watch.NUMBERS);
      default -> Optional.empty();
    };
  }
}

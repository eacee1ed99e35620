package dev.beforehand.workloads.counter;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.workloads.calls.CallListProperty;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.List;

/** A property of a counter's adds and reads. */
abstract class CounterProperty extends CallListProperty {

  // The sum of as many deltas as a history can have then fits in 64 bits.
  private static final long MAX_DELTA = 1L << 34;

  CounterProperty(String name, String description) {
    super(name, description, AddingClients.ADD, Event.READ);
  }

  @Override
  protected final void requireWellFormed(RecordedCall call) {
    if (call.isOkRead() && call.result() != null && !(call.result() instanceof Long)) {
      throw new IllegalArgumentException("an ok of read needs an integer as its \"value\"");
    }
    if (!call.isRead()
        && call.isPossible()
        && !(call.argument() instanceof Long delta && -MAX_DELTA <= delta && delta <= MAX_DELTA)) {
      throw new IllegalArgumentException("add needs an integer within 2^34 of 0 as its \"value\"");
    }
  }

  /** The adds that did not fail. */
  static List<RecordedCall> possibleAdds(List<RecordedCall> calls) {
    return calls.stream().filter(call -> !call.isRead() && call.isPossible()).toList();
  }

  static long delta(RecordedCall add) {
    return (Long) requireNonNull(add.argument());
  }

  /** A store has no value for a counter that nobody has added to. */
  static long count(RecordedCall read) {
    return read.result() instanceof Long count ? count : 0;
  }
}

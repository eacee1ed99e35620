package dev.beforehand.faults.services.calls;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.services.cuts.ExchangeCutter;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call with no model. It is made once with no fault on the key {@code reference}, between two
 * reads, and then under the fault on the key {@code target}, which is read at the end.
 */
final class SingleCall implements CallSequence {
  static final List<Invocation> CALLS =
      Stream.of(Event.TARGET, Event.REFERENCE)
          .flatMap(key -> Stream.of(operation(key), read(key)))
          .toList();

  private final CallSession session;
  private final List<Completion> onReference = new ArrayList<>();
  private final List<Completion> onTarget = new ArrayList<>();

  SingleCall(CallSession session) {
    this.session = session;
  }

  private static Invocation operation(String key) {
    return new Invocation(Event.OPERATION, key, null);
  }

  private static Invocation read(String key) {
    return new Invocation(Event.READ, key, null);
  }

  @Override
  public void before() throws InterruptedException {
    readState(Event.REFERENCE);
    onReference.add(session.call(0, operation(Event.REFERENCE), false));
    session.requireComplete();
    Thread.sleep(ExchangeCutter.AFTER_CALL_MILLIS);
    onReference.add(readState(Event.REFERENCE));
    // A read may itself make or touch the state, so both keys get the same.
    readState(Event.TARGET);
  }

  @Override
  public void target(@Nullable String operation) throws InterruptedException {
    onTarget.add(session.call(0, operation(Event.TARGET), false));
  }

  @Override
  public void meanwhile() {}

  @Override
  public void after() throws InterruptedException {
    onTarget.add(readState(Event.TARGET));
  }

  private Completion readState(String key) throws InterruptedException {
    return session.insist(() -> session.call(RIVAL, read(key), false));
  }

  /** After a run with no fault, throws {@link IncompleteRunException} if the two keys differ. */
  void requireRepeatable() {
    if (!describe(onReference).equals(describe(onTarget))) {
      throw new IncompleteRunException(
          "with no fault, the call's result and the state after it were %s on one key and %s on another; return only what does not vary"
              .formatted(describe(onReference), describe(onTarget)));
    }
  }

  private static String describe(List<Completion> ends) {
    return PlainValues.json(
        ends.stream()
            .map(end -> end.outcome() == EventType.OK ? end.result() : end.outcome())
            .toList());
  }
}

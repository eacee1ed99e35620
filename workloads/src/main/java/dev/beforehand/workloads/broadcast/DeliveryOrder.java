package dev.beforehand.workloads.broadcast;

import dev.beforehand.checker.Finding;
import dev.beforehand.histories.Event;
import dev.beforehand.workloads.calls.CallListProperty;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** A property of the order in which reads list the messages. No read may list one twice. */
abstract class DeliveryOrder extends CallListProperty {

  DeliveryOrder(String name, String description) {
    super(name, description, Broadcasts.BROADCAST, Event.READ);
  }

  /** Judges calls whose reads have no message twice. */
  abstract Finding judgeOrder(List<RecordedCall> calls);

  @Override
  public final boolean isSafety() {
    return true;
  }

  @Override
  protected final boolean needsOrderedReads() {
    return true;
  }

  @Override
  protected final void requireWellFormed(RecordedCall call) {
    if (call.isOkRead() && call.result() != null && !(call.result() instanceof List)) {
      throw new IllegalArgumentException("an ok of read needs a list as its \"value\"");
    }
    if (call.elements().stream().anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException("no message is null");
    }
  }

  @Override
  protected final Finding judge(List<RecordedCall> calls, boolean settled) {
    for (RecordedCall read : calls) {
      if (read.isOkRead()) {
        Set<Object> delivered = new HashSet<>();
        for (Object message : read.elements()) {
          if (!delivered.add(message)) {
            return violated(
                read.caller() + " delivered " + RecordedCall.show(message) + " twice",
                withBroadcast(calls, message, Stream.of(read)));
          }
        }
      }
    }
    return judgeOrder(calls);
  }

  /** The call that broadcast a message, if one did, and then the ends of these reads. */
  static List<Integer> withBroadcast(
      List<RecordedCall> calls, Object message, Stream<RecordedCall> reads) {
    return Stream.concat(
            calls.stream()
                .filter(call -> !call.isRead() && message.equals(call.argument()))
                .limit(1)
                .map(RecordedCall::invoke),
            reads.map(RecordedCall::end))
        .toList();
  }

  /** Whether a list begins with another. */
  static boolean startsWith(List<?> list, List<?> prefix) {
    return prefix.size() <= list.size() && prefix.equals(list.subList(0, prefix.size()));
  }
}

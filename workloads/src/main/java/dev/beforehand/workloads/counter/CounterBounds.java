package dev.beforehand.workloads.counter;

import dev.beforehand.checker.BinarySearch;
import dev.beforehand.checker.Finding;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The property {@code counter-bounds}, as in Jepsen's counter: a read has every add that was
 * acknowledged before it began, and none that began after it ended or that failed.
 */
final class CounterBounds extends CounterProperty {

  /** The sums of the positive and of the negative deltas up to each instant. */
  private static final class RunningSums {
    final List<RecordedCall> adds;
    final ToLongFunction<RecordedCall> instant;
    final long[] positive;
    final long[] negative;

    RunningSums(Stream<RecordedCall> calls, ToLongFunction<RecordedCall> instant) {
      this.adds = calls.sorted(Comparator.comparingLong(instant)).toList();
      this.instant = instant;
      positive = new long[adds.size() + 1];
      negative = new long[adds.size() + 1];
      for (int i = 0; i < adds.size(); i++) {
        positive[i + 1] = positive[i] + Math.max(0, delta(adds.get(i)));
        negative[i + 1] = negative[i] + Math.min(0, delta(adds.get(i)));
      }
    }

    int countBefore(long time) {
      return BinarySearch.first(0, adds.size(), i -> instant.applyAsLong(adds.get(i)) >= time);
    }
  }

  CounterBounds() {
    super(
        "counter-bounds",
        "Each read of a counter lies between the adds that were acknowledged and those that were attempted");
  }

  @Override
  public boolean isSafety() {
    return true;
  }

  @Override
  public boolean usesOrder() {
    return true;
  }

  @Override
  protected Finding judge(List<RecordedCall> calls, boolean settled) {
    List<RecordedCall> adds = possibleAdds(calls);
    var acknowledged =
        new RunningSums(adds.stream().filter(RecordedCall::isOk), RecordedCall::ended);
    var attempted = new RunningSums(adds.stream(), RecordedCall::began);
    boolean tested = false;
    for (RecordedCall read : calls) {
      if (read.isOkRead()) {
        int before = acknowledged.countBefore(read.began());
        int begun = attempted.countBefore(read.ended() + 1);
        long least = acknowledged.positive[before] + attempted.negative[begun];
        long most = attempted.positive[begun] + acknowledged.negative[before];
        if (count(read) < least || count(read) > most) {
          Stream<Integer> lastAdd =
              acknowledged.adds.subList(Math.max(0, before - 1), before).stream()
                  .map(RecordedCall::end);
          return violated(
              "%s read %d, but the adds until then allow only %s"
                  .formatted(
                      read.caller(), count(read), least == most ? least : least + " to " + most),
              Stream.concat(lastAdd, Stream.of(read.end())).toList());
        }
        tested |= before > 0;
      }
    }
    Finding finding =
        tested ? Finding.holds() : Finding.untested("no read followed an acknowledged add");
    return calls.stream().anyMatch(RecordedCall::isFinal)
        ? withoutFinalRead(calls).orElse(finding)
        : finding;
  }
}

package dev.beforehand.workloads.counter;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The property {@code final-sum}: each final read is the sum of the acknowledged deltas, and of any
 * of those whose outcome is unknown.
 */
final class FinalSum extends CounterProperty {

  FinalSum() {
    super(
        "final-sum",
        "Each final read of a counter is the sum of the acknowledged adds and any of the uncertain ones");
  }

  @Override
  protected boolean needsRealTime() {
    return true;
  }

  @Override
  protected boolean matters(CallEvent event) {
    return event.f().equals(AddingClients.ADD);
  }

  @Override
  protected Finding judge(List<RecordedCall> calls, boolean settled) {
    Optional<Finding> unread = withoutFinalRead(calls);
    if (!settled || unread.isPresent()) {
      return unread.orElse(Finding.holds());
    }
    List<RecordedCall> adds = possibleAdds(calls);
    List<RecordedCall> reads =
        calls.stream().filter(call -> call.isFinal() && call.isOk()).toList();
    Finding finding = judgeReads(reads, adds);
    // One client's early final read does not excuse those that follow every acknowledged add.
    long lastAcknowledged =
        adds.stream()
            .filter(RecordedCall::isOk)
            .mapToLong(RecordedCall::ended)
            .max()
            .orElse(Long.MIN_VALUE);
    List<RecordedCall> late =
        reads.stream().filter(read -> read.began() >= lastAcknowledged).toList();
    if (finding.verdict() == Verdict.VIOLATED || late.isEmpty() || late.size() == reads.size()) {
      return finding;
    }
    Finding ofLate = judgeReads(late, adds);
    return ofLate.verdict() == Verdict.HOLDS && finding.kind() != Finding.Kind.UNTESTED
        ? finding
        : ofLate;
  }

  private Finding judgeReads(List<RecordedCall> reads, List<RecordedCall> adds) {
    RecordedCall first = Collections.min(reads, Comparator.comparingLong(RecordedCall::began));
    // An add that overlaps the final reads need not be in them.
    Map<Boolean, List<RecordedCall>> byCertainty =
        adds.stream()
            .collect(Collectors.partitioningBy(add -> add.isOk() && add.ended() <= first.began()));
    List<RecordedCall> certain = requireNonNull(byCertainty.get(true));
    List<RecordedCall> uncertain = requireNonNull(byCertainty.get(false));
    long sum = certain.stream().mapToLong(CounterProperty::delta).sum();
    SubsetSums sums = new SubsetSums(sum, uncertain.stream().map(CounterProperty::delta).toList());
    for (RecordedCall read : reads) {
      if (!sums.mayContain(count(read))) {
        String others =
            uncertain.isEmpty()
                ? ""
                : ", and no choice among the %s of unknown outcome makes up the difference"
                    .formatted(TextFormat.count(uncertain.size(), "add"));
        return violated(
            "the final read of %s is %d, but the sum of the %s is %d%s"
                .formatted(
                    read.caller(),
                    count(read),
                    TextFormat.count(certain.size(), "acknowledged add"),
                    sum,
                    others),
            Stream.concat(suspect(certain, sum - count(read)), Stream.of(read.end())).toList());
      }
    }
    if (!sums.isExact()) {
      return Finding.unknown("the adds of unknown outcome have too many sums to try");
    }
    return certain.stream().anyMatch(add -> delta(add) != 0)
        ? Finding.holds()
        : Finding.untested("no add that changes the counter was acknowledged");
  }

  /** The call of the one add that is as large as the difference, or else of the first add. */
  private static Stream<Integer> suspect(List<RecordedCall> adds, long difference) {
    List<RecordedCall> fitting =
        adds.stream().filter(add -> Math.abs(delta(add)) == Math.abs(difference)).limit(2).toList();
    return (fitting.size() == 1 ? fitting : adds).stream().limit(1).map(RecordedCall::invoke);
  }
}

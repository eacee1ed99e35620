package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.Budget;
import dev.beforehand.checker.linear.CallReader;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks linearizability key by key, in parallel, and makes one finding of the results. That is
 * exact by Herlihy and Wing's locality principle: a history is linearizable if and only if the
 * history of each object is.
 */
public final class PerKeySearch {
  // Every key gets this many rounds before any gets more, so that a hard one hides no violation.
  private static final int FIRST_ROUNDS = 3;

  private PerKeySearch() {}

  /** Judges these operations, with searches that begin by carrying {@code width} configurations. */
  public static <S, A> Finding check(
      Analysis analysis, List<Operation> operations, Model<S, A> model, Budget budget, int width) {
    History history = analysis.history();
    Map<@Nullable String, KeyPartition<S, A>> byKey = new LinkedHashMap<>();
    boolean anyOk = false;
    for (Operation operation : operations) {
      anyOk |= operation.isOk();
      byKey
          .computeIfAbsent(operation.key(), key -> new KeyPartition<>(model, key))
          .add(operation, CallReader.action(history, model, operation));
    }
    if (!anyOk) {
      return Finding.untested("no operation succeeded, so the history shows nothing");
    }
    if (analysis.realTime().isEmpty()) {
      return Finding.unknown("the history has no real-time order, as " + analysis.whyNoRealTime());
    }
    RealTimeOrder time = analysis.realTime().get();
    List<KeyPartition<S, A>> partitions = List.copyOf(byKey.values());
    BudgetGuard guard = new BudgetGuard(budget, partitions.size());
    partitions.parallelStream()
        .forEach(key -> key.start(history, time, guard, width, FIRST_ROUNDS));
    for (int rounds = FIRST_ROUNDS + 1; isOpen(partitions); rounds++) {
      int most = rounds;
      partitions.parallelStream().forEach(key -> key.check(most));
    }
    return finding(analysis, partitions, time);
  }

  /** Whether no key is refuted yet, and some key can still be searched further. */
  private static <S, A> boolean isOpen(List<KeyPartition<S, A>> partitions) {
    return partitions.stream().allMatch(key -> key.stuckPoint() == null)
        && partitions.stream().anyMatch(KeyPartition::isSearching);
  }

  private static <S, A> Finding finding(
      Analysis analysis, List<KeyPartition<S, A>> partitions, RealTimeOrder time) {
    History history = analysis.history();
    FindingBuilder findings = new FindingBuilder();
    partitions.stream()
        .filter(key -> key.stuckPoint() != null)
        .sorted(Comparator.comparingLong(key -> time.at(key.blockedOperation().end())))
        .forEach(
            key ->
                findings.violation(() -> new ViolationExplainer<>(key, history, time).violation()));
    Finding decided = findings.build();
    if (decided.verdict() == Verdict.VIOLATED && analysis.mayLackEvents()) {
      return Finding.unknown(
          "the history was cut short, and the lost part may explain why " + decided.summary());
    }
    partitions.stream()
        .filter(partition -> partition.limit() != null)
        .findFirst()
        .ifPresent(partition -> findings.doubt(howFar(partition, partitions, history)));
    return findings.build();
  }

  private static String howFar(
      KeyPartition<?, ?> stopped, List<? extends KeyPartition<?, ?>> partitions, History history) {
    Operation blocked = stopped.blockedOperation();
    return String.format(
        Locale.ROOT,
        "the search reached %s: %,d of the %,d operations that succeeded fit model %s, and it had"
            + " found no place yet for %s's %s%s at %s",
        stopped.limit(),
        partitions.stream().mapToLong(KeyPartition::progress).sum(),
        partitions.stream().mapToLong(partition -> partition.indexed().levels()).sum(),
        stopped.model.name(),
        Phrases.who(history, blocked.invoke()),
        blocked.f(),
        stopped.onKey(),
        history.location(blocked.end()));
  }
}

package dev.beforehand.checker.services;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The property {@code single-leader}: no two processes lead at once. The longest overlap is told
 * first.
 */
public final class SingleLeader extends BuiltInProperty {
  private record Overlap(ElectionLog.Term first, ElectionLog.Term second, long nanos) {}

  public SingleLeader() {
    super("single-leader", "No two candidates of an election lead at the same time");
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return ElectionLog.hasElection(analysis.history());
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Optional<Finding> unjudged = ElectionLog.whyUnjudged(history);
    if (unjudged.isPresent()) {
      return unjudged.get();
    }
    // When each process was last seen. If no events are missing, an open term lasts past them all.
    long[] lastSeen = new long[history.processes().size()];
    IntStream.range(0, history.size())
        .forEach(
            event ->
                lastSeen[history.process(event)] =
                    Math.max(lastSeen[history.process(event)], history.time(event)));
    if (!analysis.mayLackEvents()) {
      Arrays.fill(lastSeen, LongStream.of(lastSeen).max().orElseThrow() + 1);
    }
    ToLongFunction<ElectionLog.Term> end =
        term ->
            term.end() == History.NONE
                ? lastSeen[history.process(term.elected())]
                : history.time(term.end());
    List<Overlap> overlaps = new ArrayList<>();
    boolean anyTerm = false;
    for (ElectionLog log : ElectionLog.of(history)) {
      ElectionLog.Term longest = null;
      for (ElectionLog.Term term : log.terms()) {
        anyTerm = true;
        long nanos =
            longest == null
                ? 0
                : Math.min(end.applyAsLong(longest), end.applyAsLong(term))
                    - history.time(term.elected());
        if (longest != null && nanos > 0) {
          overlaps.add(new Overlap(longest, term, nanos));
        }
        longest =
            longest == null || end.applyAsLong(term) > end.applyAsLong(longest) ? term : longest;
      }
    }
    if (!anyTerm) {
      return Finding.untested("nobody was ever elected");
    }
    FindingBuilder findings = new FindingBuilder();
    if (analysis.mayLackEvents()) {
      findings.doubt("the history was cut short, and a leader may be in the lost part");
    }
    overlaps.sort(Comparator.comparingLong(Overlap::nanos).reversed());
    overlaps.forEach(overlap -> findings.violation(() -> violation(history, overlap)));
    return findings.build();
  }

  private Violation violation(History history, Overlap overlap) {
    boolean open = overlap.first.end() == History.NONE && overlap.second.end() == History.NONE;
    String summary =
        "two leaders at once: %s was elected while %s still led, and both led %s"
            .formatted(
                Phrases.who(history, overlap.second.elected()),
                Phrases.who(history, overlap.first.elected()),
                open ? "to the end of the history" : "for " + Durations.format(overlap.nanos));
    Stream<Integer> firstEnd =
        Stream.of(overlap.first.end(), overlap.second.end())
            .filter(event -> event != History.NONE)
            .min(Comparator.comparingLong(history::time))
            .stream();
    return new Violation(
        name(),
        summary,
        new Witness.Events(
            Stream.concat(Stream.of(overlap.first.elected(), overlap.second.elected()), firstEnd)
                .toList()));
  }
}

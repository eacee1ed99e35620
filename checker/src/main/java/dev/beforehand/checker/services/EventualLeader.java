package dev.beforehand.checker.services;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The property {@code eventual-leader}: while candidates stand, one of them leads in the end. The
 * end is that of a run that has settled, or has waited for its patience with no fault on.
 */
public final class EventualLeader extends BuiltInProperty {
  public EventualLeader() {
    super(
        "eventual-leader",
        "Once the faults have healed, one of the candidates that stand is elected");
  }

  @Override
  public boolean isSafety() {
    return false;
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Optional<Finding> unjudged = ElectionLog.whyUnjudged(history);
    if (unjudged.isPresent()) {
      return unjudged.get();
    }
    if (analysis.mayLackEvents()) {
      return Finding.unknown("the history was cut short, and an election may be in the lost part");
    }
    FindingBuilder findings = new FindingBuilder();
    boolean settled = history.ending().state() == Ending.State.SETTLED;
    if (!settled) {
      findings.doubt("the history ends before the run had settled");
    }
    for (ElectionLog log : ElectionLog.of(history)) {
      List<ElectionLog.Term> terms = log.terms();
      List<Integer> standing = standing(log);
      if (standing.isEmpty() || terms.stream().anyMatch(term -> term.end() == History.NONE)) {
        if (terms.isEmpty()) {
          findings.doubt("nobody was ever elected");
        }
      } else if (settled || hasWaitedInVain(log)) {
        findings.violation(() -> violation(log, standing));
      }
    }
    return findings.build();
  }

  /** For each candidate that stands at the end, the event at which it began to. */
  private static List<Integer> standing(ElectionLog log) {
    Map<Integer, Integer> since = new TreeMap<>();
    for (int event : log.events()) {
      int process = log.history().process(event);
      if (log.is(event, Event.STAND) || log.is(event, Event.ELECTED)) {
        since.putIfAbsent(process, event);
      } else if (!log.is(event, Event.STEP_DOWN)) {
        since.remove(process);
      }
    }
    return List.copyOf(since.values());
  }

  private static boolean hasWaitedInVain(ElectionLog log) {
    History history = log.history();
    Long end = history.ending().time();
    Long patience = history.ending().patience();
    return end != null
        && patience != null
        && Stream.concat(
                log.events().stream().map(history::time),
                history.faults().stream()
                    .flatMap(placed -> Stream.of(placed.fault().time(), placed.fault().until())))
            .allMatch(time -> time == null || time <= end - patience);
  }

  private Violation violation(ElectionLog log, List<Integer> standing) {
    History history = log.history();
    int first = standing.get(0);
    boolean restarted =
        log.events().stream()
            .anyMatch(
                event ->
                    event < first
                        && history.process(event) == history.process(first)
                        && log.is(event, Event.WITHDRAW));
    boolean hasLed =
        log.terms().stream()
            .anyMatch(
                term ->
                    term.elected() >= first
                        && history.process(term.elected()) == history.process(first));
    Long patience = history.ending().patience();
    String summary =
        "no leader: %s stood %s with no fault and was not elected%s"
            .formatted(
                TextFormat.list(
                    standing.stream().map(event -> Phrases.who(history, event)).toList()),
                patience == null ? "to the end" : "for " + Durations.format(patience),
                standing.size() > 1
                    ? ""
                    : hasLed
                        ? " again"
                        : restarted ? ", after it had stopped and started again" : "");
    int last = log.events().get(log.events().size() - 1);
    return new Violation(
        name(),
        summary,
        new Witness.Events(Stream.concat(standing.stream(), Stream.of(last)).distinct().toList()));
  }
}

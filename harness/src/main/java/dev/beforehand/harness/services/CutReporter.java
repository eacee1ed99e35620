package dev.beforehand.harness.services;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.util.TextFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the report of an exploration, or of one case, from the results of its cases. */
final class CutReporter {

  private final ReportWriter writer;
  private final List<CutSearch.CaseResult> results;
  private final List<CutSearch.CaseResult> ranked;
  private final List<ServiceReport.Case> cases;

  /** Saves the histories of the cases that failed. */
  CutReporter(ReportWriter writer, List<CutSearch.CaseResult> results) {
    this.writer = writer;
    this.results = results;
    // The first run to violate a property gets the story, so the most repeatable go first.
    ranked = new ArrayList<>(results);
    ranked.sort(
        Comparator.comparingInt(CutSearch.CaseResult::shown)
            .thenComparingInt(result -> result.repeats.size())
            .reversed()
            .thenComparing(CutSearch.PLAINEST_FIRST));
    cases = results.stream().map(this::summarize).toList();
  }

  List<ServiceReport.Case> cases() {
    return cases;
  }

  /** The setup in the conditions is followed by the count of cases. */
  Report write(Outcome.Conditions test, PropertySelection judged) {
    VerdictAccumulator verdicts = new VerdictAccumulator(judged);
    String gap = gapInCoverage();
    Set<String> told = new HashSet<>();
    for (CutSearch.CaseResult result : ranked) {
      JudgedRun run = result.play.judged();
      if (result.play.recorded().reached()
          || run.run().doubt() != null
          || !result.play.violated().isEmpty()) {
        verdicts.add(run);
      } else if (gap != null) {
        verdicts.add(
            judged.judge(new Run(run.run().history(), null, RunDoubt.incomplete(gap)), null));
      }
      for (String property : result.play.violated()) {
        if (told.add(property)) {
          writer.fact("Case for " + property, result.disruption() + repeats(result));
        }
      }
    }
    long missed = cases.stream().filter(one -> !one.reached()).count();
    String setup =
        "%s; %s ran, %d never reached %s %s"
            .formatted(
                test.setup(),
                TextFormat.count(cases.size(), "case"),
                missed,
                missed == 1 ? "its" : "their",
                cases.stream().anyMatch(one -> one.disruption() instanceof Failover)
                    ? "failover"
                    : "cut");
    writer.fact("Searched", setup);
    var conditions =
        new Outcome.Conditions(test.name(), test.subject(), test.faults(), setup, test.method());
    Outcome outcome = withoutRivalsLease(verdicts.outcome(conditions, Set.of()));
    return writer.write(outcome, true);
  }

  /** The rivals' leases are meant to outlast every fault, so that is no gap in the coverage. */
  private static Outcome withoutRivalsLease(Outcome outcome) {
    return new Outcome(
        outcome.conditions(),
        outcome.findings(),
        outcome.failures(),
        outcome.excuses(),
        outcome.coverage().withoutLeases(),
        outcome.lastRun(),
        outcome.stats());
  }

  /** Why the cases that missed their cut leave the verdict unknown, if they do. */
  private @Nullable String gapInCoverage() {
    Map<String, List<CutSearch.CaseResult>> byCall = new LinkedHashMap<>();
    for (CutSearch.CaseResult result : results) {
      Disruption disruption = result.disruption();
      // A failover that is missed leaves a state of replication untried, so each counts alone.
      String call =
          disruption instanceof Failover
              ? "'" + disruption + "'"
              : Objects.requireNonNullElse(
                  disruption.operation(), disruption.phase().name().toLowerCase(Locale.ROOT));
      byCall.computeIfAbsent(call, any -> new ArrayList<>()).add(result);
    }
    for (Map.Entry<String, List<CutSearch.CaseResult>> ofCall : byCall.entrySet()) {
      List<CutSearch.CaseResult> own = ofCall.getValue();
      long missed = own.stream().filter(result -> !result.play.recorded().reached()).count();
      if (2 * missed > own.size()) {
        return "%d of %s of %s never reached the cut"
            .formatted(missed, TextFormat.count(own.size(), "case"), ofCall.getKey());
      }
    }
    return null;
  }

  /** One failing case for each symptom, as the call that plays it again. */
  List<String> failingCases() {
    long failed = ranked.stream().filter(result -> !result.symptoms().isEmpty()).count();
    List<String> lines = new ArrayList<>();
    Set<CutSearch.Symptom> told = new HashSet<>();
    for (CutSearch.CaseResult result : ranked) {
      if (told.addAll(result.symptoms())) {
        lines.add(
            "  .%s(\"%s\") violates %s%s"
                .formatted(
                    result.disruption() instanceof Cut ? "cut" : "failover",
                    result.disruption(),
                    String.join(" and ", result.play.violated()),
                    repeats(result)));
      }
    }
    if (failed > 0) {
      lines.add(0, TextFormat.count(failed, "case") + " failed. To play one again:");
    }
    return lines;
  }

  private static String repeats(CutSearch.CaseResult result) {
    return ", shown in %d of %s"
        .formatted(result.shown(), TextFormat.count(result.repeats.size(), "repeat"));
  }

  private ServiceReport.Case summarize(CutSearch.CaseResult result) {
    CutSearch.JudgedCase play = result.play;
    Map<String, String> violations = new LinkedHashMap<>();
    play.violated()
        .forEach(
            name ->
                violations.put(
                    name, requireNonNull(play.judged().result().findings().get(name)).summary()));
    boolean worthKeeping =
        !violations.isEmpty() || (play.recorded().reached() && !play.isComplete());
    Path history =
        worthKeeping
            ? writer.save(result.disruption().toString(), play.judged().result().history())
            : null;
    return new ServiceReport.Case(
        result.disruption(),
        play.recorded().reached(),
        violations,
        result.repeats.size(),
        result.shown(),
        history);
  }
}

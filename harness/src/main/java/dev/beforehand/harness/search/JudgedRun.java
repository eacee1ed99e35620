package dev.beforehand.harness.search;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunDoubt;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run with the checker's findings, as far as the run's doubt lets them count.
 *
 * @param seed the seed of its scenario, if it has one
 */
public record JudgedRun(Run run, Result result, @Nullable Long seed) {

  /** Judges a run. An incomplete one can still show a violation, but never that there is none. */
  public static JudgedRun of(Run made, List<Property> properties, @Nullable Long seed) {
    Run run = namingModel(made, properties);
    Result result = Checker.check(new Analysis(run.history()), properties);
    for (Property property : properties) {
      if (property instanceof StateCondition condition) {
        Map<String, Finding> findings = new LinkedHashMap<>(result.findings());
        TraceJudge.judge(condition, run).ifPresent(found -> findings.put(condition.name(), found));
        result = new Result(result.analysis(), findings);
      }
    }
    RunDoubt doubt = run.doubt();
    if (doubt != null) {
      Map<String, Finding> findings = new LinkedHashMap<>(result.findings());
      // What a user's property waits for may be in the part that is missing. Built-in ones mind
      // that.
      List<String> needWholeRun =
          properties.stream()
              .filter(any -> !any.isSafety() && !Checker.builtIn().contains(any))
              .map(Property::name)
              .toList();
      findings.replaceAll(
          (property, finding) ->
              finding.verdict() == Verdict.VIOLATED
                      && doubt.violationsCount()
                      && !needWholeRun.contains(property)
                  ? finding
                  : Finding.unknown(doubt.reason()));
      result = new Result(result.analysis(), findings);
    }
    return new JudgedRun(run, result, seed);
  }

  /** The run with the model in its history, so that a saved copy is judged in the same way. */
  private static Run namingModel(Run run, List<Property> properties) {
    for (Property property : properties) {
      if (property instanceof Linearizable linearizable) {
        return new Run(
            run.history().with(linearizable.options()), run.schedule(), run.doubt(), run.trace());
      }
    }
    return run;
  }
}

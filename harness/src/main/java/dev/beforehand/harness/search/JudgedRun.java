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
import java.util.function.BiFunction;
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
    JudgedRun judged =
        new JudgedRun(run, Checker.check(new Analysis(run.history()), properties), seed);
    for (Property property : properties) {
      if (property instanceof StateCondition condition) {
        judged =
            judged.revised(
                (name, finding) ->
                    name.equals(condition.name())
                        ? TraceJudge.judge(condition, run).orElse(finding)
                        : finding);
      }
    }
    RunDoubt doubt = run.doubt();
    if (doubt == null) {
      return judged;
    }
    // What a user's property waits for may be in the part that is missing. Built-in ones mind that.
    List<String> needWholeRun =
        properties.stream()
            .filter(any -> !any.isSafety() && !Checker.builtIn().contains(any))
            .map(Property::name)
            .toList();
    return judged.revised(
        (property, finding) ->
            finding.verdict() == Verdict.VIOLATED
                    && doubt.violationsCount()
                    && !needWholeRun.contains(property)
                ? finding
                : Finding.unknown(doubt.reason()));
  }

  /** This run with each property's finding replaced. */
  public JudgedRun revised(BiFunction<String, Finding, Finding> revision) {
    Map<String, Finding> findings = new LinkedHashMap<>(result.findings());
    findings.replaceAll(revision);
    return new JudgedRun(run, new Result(result.analysis(), findings), seed);
  }

  /** The properties that the run violated. */
  public List<String> violated() {
    return result.findings().keySet().stream()
        .filter(name -> result.verdict(name) == Verdict.VIOLATED)
        .toList();
  }

  /** The run with the model in its history, so that a saved copy is judged in the same way. */
  private static Run namingModel(Run run, List<Property> properties) {
    for (Property property : properties) {
      if (property instanceof Linearizable linearizable) {
        return run.withHistory(run.history().with(linearizable.options()));
      }
    }
    return run;
  }
}

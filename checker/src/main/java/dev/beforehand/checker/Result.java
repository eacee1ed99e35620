package dev.beforehand.checker;

import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.models.ModelInference;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.History;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the checker says of one history: a finding for each property, in the order asked.
 *
 * @param options what the checker was told of how to judge, by the history or the caller
 */
public record Result(Analysis analysis, Map<String, Finding> findings, CheckOptions options) {

  public Result {
    findings = Collections.unmodifiableMap(new LinkedHashMap<>(findings));
  }

  /** The result of judging the properties that these findings are about. */
  public Result(Analysis analysis, Map<String, Finding> findings) {
    this(analysis, findings, analysis.history().options().withProperties(properties(findings)));
  }

  static List<String> properties(Map<String, Finding> findings) {
    return findings.keySet().stream()
        .filter(name -> !name.equals(Checker.HANDLERS) && !name.equals(Checker.OPERATIONS))
        .toList();
  }

  /**
   * One line on how the history was read: the order, model and initial value, and what was left.
   */
  public String reading() {
    return ReadingLine.of(
        analysis, properties(findings).stream().map(Checker::listed).toList(), options, findings);
  }

  /**
   * The history with how it was judged, so that a saved copy gets this verdict with no options.
   * What the checker chose is fixed too, unless the choice left a doubt.
   */
  public History judgedHistory() {
    CheckOptions all = options;
    if (findings.values().stream().noneMatch(finding -> finding.verdict() == Verdict.UNKNOWN)) {
      all = all.withProperties(properties(findings));
      if (findings.containsKey(Linearizable.NAME) && all.model() == null) {
        all = all.withModel(ModelInference.model(analysis, all.initial()).name());
      }
    }
    return history().with(all);
  }

  public History history() {
    return analysis.history();
  }

  /** The verdict on all the properties together. It is unknown if there was none to judge. */
  public Verdict verdict() {
    return findings.values().stream()
        .map(Finding::verdict)
        .reduce(Verdict::and)
        .orElse(Verdict.UNKNOWN);
  }

  /** The verdict on one property, which is unknown if it was not judged. */
  public Verdict verdict(String property) {
    Finding finding = findings.get(property);
    return finding == null ? Verdict.UNKNOWN : finding.verdict();
  }

  /** The first few violations of each property. */
  public List<Violation> violations() {
    return findings.values().stream().flatMap(finding -> finding.violations().stream()).toList();
  }
}

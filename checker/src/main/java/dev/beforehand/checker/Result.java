package dev.beforehand.checker;

import dev.beforehand.histories.History;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the checker says of one history: a finding for each property, in the order asked. */
public record Result(Analysis analysis, Map<String, Finding> findings) {

  public Result {
    findings = Collections.unmodifiableMap(new LinkedHashMap<>(findings));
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

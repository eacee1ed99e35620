package dev.beforehand.harness.exec;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.exec.ExecRun;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Judges a run of a program, and takes back each "holds" that the run did not earn. */
final class ExecJudge {
  private ExecJudge() {}

  static JudgedRun judge(ExecRun made, List<Property> properties, long seed) {
    Header header = made.history().header();
    List<String> names = properties.stream().map(Property::name).toList();
    History history = made.history().withHeader(new Header(names, header.timed(), header.about()));
    Run run = new Run(history, null, null);
    Result result = JudgedRun.of(run, properties, seed).result();
    Map<String, Finding> findings = new LinkedHashMap<>(result.findings());
    String unstamped = made.unstamped();
    String untested = made.untested();
    String outage = made.outage();
    for (Property property : properties) {
      boolean lacksEvidence =
          property.equals(Checker.CLOCK_CONDITION)
              || (property.equals(Checker.ORDER) && !history.hasMessages());
      if (unstamped != null && lacksEvidence) {
        findings.put(property.name(), Finding.unknown(unstamped));
      } else if (untested != null && result.verdict(property.name()) != Verdict.VIOLATED) {
        findings.put(property.name(), Finding.untested(untested));
      } else if (outage != null
          && property.equals(Checker.PROGRESS)
          && result.verdict(property.name()) == Verdict.UNKNOWN) {
        // Refusals violate progress only if each client was refused when it asked alone.
        findings.put(property.name(), Finding.unknown(outage));
      }
    }
    return new JudgedRun(run, new Result(result.analysis(), findings), seed);
  }

  static boolean hasTokens(History history) {
    return IntStream.range(0, history.size())
        .anyMatch(event -> history.token(event) != History.ABSENT);
  }
}

package dev.beforehand.checker.clocks;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.histories.History.CausalLink;
import dev.beforehand.histories.traces.TraceReader;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The clock condition for a trace, with physical time as the clock: a parent's start happened
 * before its children's, so none may have an earlier time. A coarse clock may give the same time.
 */
final class SpanOrder {
  private SpanOrder() {}

  static Finding check(String property, History history) {
    if (history.links().isEmpty()) {
      return Finding.untested("no span's parent is in the trace, so there is nothing to compare");
    }
    List<CausalLink> early =
        history.links().stream()
            .filter(link -> lead(history, link) > 0)
            .sorted(Comparator.<CausalLink>comparingLong(link -> lead(history, link)).reversed())
            .toList();
    // The worst of each pair of services comes first, as it gives the least skew between them.
    Set<List<Integer>> pairs = new HashSet<>();
    List<CausalLink> others = new ArrayList<>();
    FindingBuilder findings = new FindingBuilder();
    for (CausalLink link : early) {
      if (pairs.add(List.of(history.process(link.from()), history.process(link.to())))) {
        findings.violation(() -> violation(property, history, link));
      } else {
        others.add(link);
      }
    }
    others.forEach(link -> findings.violation(() -> violation(property, history, link)));
    IntStream.range(0, history.size())
        .filter(span -> history.extra(span).containsKey(TraceReader.LATER_PARENT))
        .findFirst()
        .ifPresent(
            span ->
                findings.doubt(
                    "%s at %s starts before the server's half of the span that it names as its parent, and may be of that server or of its client; give both a \"localEndpoint\""
                        .formatted(span(history, span), history.location(span))));
    return findings.build();
  }

  /** By how many nanoseconds the child starts before its parent. */
  private static long lead(History history, CausalLink link) {
    return history.time(link.from()) - history.time(link.to());
  }

  private static Violation violation(String property, History history, CausalLink link) {
    String lead = Durations.format(lead(history, link));
    String child = Phrases.who(history, link.to());
    String cause =
        history.process(link.from()) == history.process(link.to())
            ? "%s's own clocks differ, or went back, by at least %s".formatted(child, lead)
            : "%s's clock is at least %s behind %s's"
                .formatted(child, lead, Phrases.who(history, link.from()));
    return new Violation(
        property,
        "%s starts %s before its parent, %s, so %s"
            .formatted(span(history, link.to()), lead, span(history, link.from()), cause),
        new Witness.EarlySpan(link.from(), link.to()));
  }

  private static String span(History history, int event) {
    return "%s's span \"%s\""
        .formatted(
            Phrases.who(history, event),
            TextFormat.clip(String.valueOf(history.f(event)), Phrases.MAX_NAME));
  }
}

package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import java.util.Optional;

/**
 * The clients' share of exclusion: none carries on past its lease or session while another holds
 * the lock. Overstaying alone is no violation, since a driver may renew unseen.
 */
public final class WithinLease extends BuiltInProperty {
  public WithinLease() {
    super("within-lease", "No client outlives its lease or session while another holds the lock");
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    return LeaseOverlap.judge(
        analysis,
        overlap ->
            Optional.of(late(overlap)).filter(late -> !late.isPromised()).map(LeaseSegment::hold),
        overlap ->
            new Violation(
                name(),
                summary(history, overlap),
                overlap.witness(history, late(overlap).fault())));
  }

  private static LeaseSegment late(LeaseOverlap overlap) {
    return overlap.first().isPromised() ? overlap.second() : overlap.first();
  }

  private static String summary(History history, LeaseOverlap overlap) {
    LeaseSegment late = late(overlap);
    LeaseSegment other = overlap.first().isPromised() ? overlap.first() : overlap.second();
    String client = Phrases.who(history, late.hold().grant());
    String rival = Phrases.who(history, other.hold().grant());
    AppliedFault fault = late.fault();
    if (fault != null) {
      return "%s outlived its session: %s, and it carried on while %s held %s"
          .formatted(client, fault.detail(), rival, overlap.lock().name());
    }
    String how = late.hold().isOpen() ? "" : " for " + Durations.format(late.to() - late.expiry());
    return "%s outlived its lease: it carried on%s after the lease ran out, and %s held %s meanwhile"
        .formatted(client, how, rival, overlap.lock().name());
  }
}

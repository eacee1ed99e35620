package dev.beforehand.checker;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.History;
import java.util.Optional;

/**
 * The clients' share of exclusion: none carries on past its lease or session while another holds
 * the lock. Overstaying alone is no violation, since a driver may renew unseen.
 */
final class WithinLease implements Property {
  @Override
  public String name() {
    return "within-lease";
  }

  @Override
  public String description() {
    return "No client outlives its lease or session while another holds the lock";
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    return Clash.judge(
        analysis,
        clash -> Optional.of(late(clash)).filter(late -> !late.isPromised()).map(Stretch::hold),
        clash -> new Violation(name(), summary(history, clash), clash.witness(history)));
  }

  private static Stretch late(Clash clash) {
    return clash.first().isPromised() ? clash.second() : clash.first();
  }

  private static String summary(History history, Clash clash) {
    Stretch late = late(clash);
    Stretch other = clash.first().isPromised() ? clash.first() : clash.second();
    String client = Phrases.who(history, late.hold().grant());
    String rival = Phrases.who(history, other.hold().grant());
    AppliedFault fault = late.fault();
    if (fault != null) {
      return "%s outlived its session: %s, and it carried on while %s held %s"
          .formatted(client, fault.detail(), rival, clash.lock().name());
    }
    String how = late.hold().isOpen() ? "" : " for " + Durations.format(late.to() - late.edge());
    return "%s outlived its lease: it carried on%s after the lease ran out, and %s held %s meanwhile"
        .formatted(client, how, rival, clash.lock().name());
  }
}

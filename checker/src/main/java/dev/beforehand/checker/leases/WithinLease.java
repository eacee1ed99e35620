package dev.beforehand.checker.leases;

import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import org.jspecify.annotations.Nullable;

/**
 * The property {@code within-lease}, the clients' share of exclusion: none carries on past its
 * lease or session while another holds the lock. Carrying on while nobody else holds it is no
 * violation, since a client library may renew without the history showing it.
 */
public final class WithinLease extends LeaseProperty {
  public WithinLease() {
    super("within-lease", "No client outlives its lease or session while another holds the lock");
  }

  @Override
  @Nullable LeaseSegment culprit(LeaseSegment first, LeaseSegment second) {
    return !first.isPromised() ? first : second.isPromised() ? null : second;
  }

  @Override
  String summary(History history, LockLog lock, LeaseSegment late, LeaseSegment other) {
    String client = Phrases.who(history, late.hold().grant());
    String rival = Phrases.who(history, other.hold().grant());
    AppliedFault fault = late.fault();
    if (fault != null) {
      return "%s outlived its session: %s, and it carried on while %s held %s"
          .formatted(client, fault.detail(), rival, lock.name());
    }
    String how = late.hold().isOpen() ? "" : " for " + Durations.format(late.to() - late.expiry());
    return "%s outlived its lease: it carried on%s after the lease ran out, and %s held %s meanwhile"
        .formatted(client, how, rival, lock.name());
  }
}

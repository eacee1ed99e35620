package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The property {@code renewal}: a driver that says that it renews a lease keeps the lock for its
 * holder, as long as no fault strikes that client or a server.
 */
public final class Renewal extends LeaseProperty {
  public Renewal() {
    super(
        "renewal",
        "A driver that renews its lease by itself keeps the lock while no fault strikes");
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return analysis.operations().stream()
        .anyMatch(
            call ->
                call.isOk()
                    && call.f().equals(Event.ACQUIRE)
                    && isRenewed(analysis.history(), call.end()));
  }

  static boolean isRenewed(History history, int grant) {
    return Boolean.TRUE.equals(history.extra(grant).get(Event.RENEWED));
  }

  @Override
  @Nullable LeaseSegment culprit(LeaseSegment first, LeaseSegment second) {
    return Stream.of(first, second)
        .filter(part -> part.status() == LeaseSegment.LeaseStatus.NOT_RENEWED)
        .findFirst()
        .orElse(null);
  }

  @Override
  String summary(History history, LockLog lock, LeaseSegment lapsed, LeaseSegment other) {
    return "%s's driver did not renew its lease: with no fault, %s held %s %s into %s's hold"
        .formatted(
            Phrases.who(history, lapsed.hold().grant()),
            Phrases.who(history, other.hold().grant()),
            lock.name(),
            Durations.format(
                Math.max(lapsed.from(), other.from()) - history.time(lapsed.hold().grant())),
            Phrases.who(history, lapsed.hold().grant()));
  }
}

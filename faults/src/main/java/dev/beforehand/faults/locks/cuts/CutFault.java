package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.Durations;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The fault of one case, from its cut to its healing, and what the history says of it. */
final class CutFault implements ExchangeCutter.Listener {
  private static final int MAX_TRAFFIC_EVENTS = 6;

  private final Cut cut;
  private final LockSession session;
  private final ClientWorker victim;

  private final Set<String> told = new HashSet<>();
  private volatile FaultTracker.@Nullable InjectedFault injected;
  private boolean telling = true;

  CutFault(Cut cut, LockSession session, ClientWorker victim) {
    this.cut = cut;
    this.session = session;
    this.victim = victim;
  }

  boolean isMade() {
    return injected != null;
  }

  @Override
  public void cut(String bytes, Runnable letGo) {
    FaultTracker.Description description =
        (since, until) ->
            new AppliedFault(
                kind().toString(),
                List.of(victim.name),
                null,
                since,
                until,
                detail(bytes, until - since));
    var begun = session.faults.begin(kind(), victim.name, session.recorder.now(), description);
    begun.record().onHeal(letGo);
    if (cut.healing() == Cut.Healing.FOR_GOOD) {
      victim.kill();
    }
    injected = begun;
  }

  /** Heals the fault, if it is in force. */
  void heal() {
    Optional.ofNullable(injected).ifPresent(FaultTracker.InjectedFault::heal);
  }

  @Override
  public synchronized void delivering(String clause, String request) {
    Set<String> rivals = new TreeSet<>(session.progress.holders());
    rivals.remove(victim.name);
    String text =
        clause
            + (rivals.isEmpty()
                ? ""
                : " while "
                    + String.join(" and ", rivals)
                    + (rivals.size() == 1 ? " holds" : " hold")
                    + " the lock")
            + ": "
            + request;
    if (telling && told.size() < MAX_TRAFFIC_EVENTS && told.add(text)) {
      try {
        session.recorder.add(Event.of(victim.name, EventType.LOCAL).f(Event.TRAFFIC).value(text));
      } catch (CancellationException e) {
        // The victim is dead, or the case is over.
      }
    }
  }

  /** Records no more traffic, as the victim is about to make calls that were not cut. */
  synchronized void stopTelling() {
    telling = false;
  }

  private FaultKind kind() {
    return switch (cut.damage()) {
      case REQUEST_LOST_FIN, REQUEST_LOST_RST, REPLY_LOST_FIN, REPLY_LOST_RST -> FaultKind.LOSS;
      case REQUEST_HELD, REPLY_HELD -> FaultKind.PARTITION;
      case SILENT, KILLED -> FaultKind.CRASH;
    };
  }

  private String detail(String bytes, long nanos) {
    String length = Durations.format(nanos);
    String call =
        switch (cut.phase()) {
          case ACQUIRE, WAIT -> "acquire";
          case TAKEOVER -> "takeover of an expired lock";
          case HOLD -> "idle hold";
          case RENEW -> "renewal";
          case RELEASE -> "release";
        };
    String cutOff =
        cut.healing() == Cut.Healing.AT_ONCE
            ? ""
            : "; " + victim.name + " was cut off for " + length;
    String fate =
        switch (cut.damage()) {
          case REQUEST_LOST_FIN, REPLY_LOST_FIN -> "was lost and the connection closed" + cutOff;
          case REQUEST_LOST_RST, REPLY_LOST_RST -> "was lost and the connection reset" + cutOff;
          case REQUEST_HELD, REPLY_HELD -> "was held back for " + length;
          case SILENT ->
              "was never sent: its host fell silent, and its sockets stayed open for " + length;
          case KILLED -> "never arrived: it was killed";
        };
    return "in %s's %s, %s %s".formatted(victim.name, call, bytes, fate);
  }
}

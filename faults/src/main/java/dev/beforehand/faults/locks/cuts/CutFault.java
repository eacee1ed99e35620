package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockRunContext;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.Durations;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** The fault of one case, from its cut to its healing, and what the history says of it. */
final class CutFault implements ExchangeCutter.Listener {
  private static final int MAX_TRAFFIC_EVENTS = 6;

  private final Cut cut;
  private final LockRunContext context;
  private final ClientWorker victim;
  private final CountDownLatch made = new CountDownLatch(1);
  private final Set<String> told = new HashSet<>();
  private @Nullable Runnable heal;
  private long since;
  private String bytes = "";
  private boolean telling = true;

  CutFault(Cut cut, LockRunContext context, ClientWorker victim) {
    this.cut = cut;
    this.context = context;
    this.victim = victim;
  }

  boolean isMade() {
    return made.getCount() == 0;
  }

  @Override
  public synchronized void cut(String what, Runnable letGo) {
    Runnable endExposure = context.exposure().begin(victim.name);
    since = context.recorder().now();
    bytes = what;
    heal =
        () -> {
          letGo.run();
          endExposure.run();
        };
    if (cut.healing() == Cut.Healing.FOR_GOOD) {
      victim.kill();
    }
    made.countDown();
  }

  /** Heals the fault and records it, if it is in force. */
  synchronized void heal() {
    if (heal != null) {
      long now = context.recorder().now();
      context
          .recorder()
          .add(
              new AppliedFault(
                  kind().toString(), List.of(victim.name), null, since, now, detail(now)));
      heal.run();
      heal = null;
    }
  }

  @Override
  public synchronized void delivering(String clause, String request) {
    Set<String> rivals = new TreeSet<>(context.progress().holders());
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
        context.recorder().add(Event.of(victim.name, EventType.LOCAL).f(Event.TRAFFIC).value(text));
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

  private String detail(long now) {
    String length = Durations.format(now - since);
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

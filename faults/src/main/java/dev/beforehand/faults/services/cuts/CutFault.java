package dev.beforehand.faults.services.cuts;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The fault of one case, from its cut to its healing, and what the history says of it. */
final class CutFault implements CaseFault, ExchangeCutter.Listener {
  private static final int MAX_TRAFFIC_EVENTS = 6;
  private static final String VICTIM = StepFunction.name(0);

  private final Cut cut;
  private final ServiceSession<?> session;
  private final ExchangeCutter cutter;
  private final Rehearsal rehearsal;
  private final boolean byShape;
  private final Set<String> told = new HashSet<>();
  private volatile FaultTracker.@Nullable InjectedFault injected;
  private boolean telling = true;

  CutFault(
      Cut cut,
      ServiceSession<?> session,
      ExchangeCutter cutter,
      Rehearsal rehearsal,
      boolean byShape) {
    this.cut = cut;
    this.session = session;
    this.cutter = cutter;
    this.rehearsal = rehearsal;
    this.byShape = byShape;
  }

  @Override
  public void arm() {
    var target = new ExchangeCutter.Target(cut, rehearsal, byShape, this);
    if (rehearsal.isIdleCut(cut)) {
      cutter.cutIdle(target);
    } else {
      cutter.begin(cut.damage() == Cut.Damage.UNCUT ? null : target);
    }
  }

  @Override
  public boolean strike(Future<?> call) throws InterruptedException {
    if (cut.damage() == Cut.Damage.UNCUT || awaitCut(call, session.settings.patience().toNanos())) {
      session.markReached();
    }
    return session.reached();
  }

  /** Waits until the cut is made, or the call is over, and tells whether it is made. */
  boolean awaitCut(Future<?> call, long limit) throws InterruptedException {
    session.await(() -> injected != null || call.isDone(), limit);
    session.await(
        () -> injected != null,
        cut.phase() == Cut.Phase.HOLD
            ? session.settings.lease().toNanos() * 3 / 2
            : 2 * ExchangeCutter.AFTER_CALL_MILLIS * Durations.MILLISECOND);
    return cutter.disarm();
  }

  @Override
  public void cut(String bytes, Runnable letGo) {
    FaultTracker.Description description =
        (since, until) ->
            new AppliedFault(
                kind().toString(),
                List.of(VICTIM),
                null,
                since,
                until,
                detail(withKeyWord(bytes), until - since));
    var begun = session.faults.begin(kind(), VICTIM, session.recorder.now(), description);
    begun.record().onHeal(letGo);
    if (cut.healing() == Cut.Healing.FOR_GOOD) {
      session.kill(0);
    }
    injected = begun;
  }

  @Override
  public void heal() {
    Optional.ofNullable(injected).ifPresent(FaultTracker.InjectedFault::heal);
  }

  @Override
  public synchronized void delivering(String clause, String request) {
    String text = clause + session.meanwhile(0) + ": " + withKeyWord(request);
    if (telling && told.size() < MAX_TRAFFIC_EVENTS && told.add(text)) {
      try {
        session.recorder.add(Event.of(VICTIM, EventType.LOCAL).f(Event.TRAFFIC).value(text));
      } catch (CancellationException e) {
        // The victim is dead, or the case is over.
      }
    }
  }

  @Override
  public synchronized void stopTelling() {
    telling = false;
  }

  private String withKeyWord(String sketch) {
    return sketch.replace(BurstSketch.KEY, "<" + session.keyWord() + ">");
  }

  private FaultKind kind() {
    return switch (cut.damage()) {
      case REQUEST_LOST_FIN, REQUEST_LOST_RST, REPLY_LOST_FIN, REPLY_LOST_RST -> FaultKind.LOSS;
      case REQUEST_HELD, REPLY_HELD, UNCUT -> FaultKind.PARTITION;
      case SILENT, KILLED -> FaultKind.CRASH;
    };
  }

  private String detail(String bytes, long nanos) {
    String length = Durations.format(nanos);
    String call = cut.operation() == null ? session.activity(cut.phase()) : cut.operation();
    String cutOff =
        cut.healing() == Cut.Healing.AT_ONCE ? "" : "; " + VICTIM + " was cut off for " + length;
    if (rehearsal.isIdleCut(cut)) {
      return "in %s's %s, its idle connection %s"
          .formatted(
              VICTIM,
              call,
              switch (cut.damage()) {
                case REQUEST_LOST_FIN -> "was closed" + cutOff;
                case REQUEST_LOST_RST -> "was reset" + cutOff;
                default -> "carried nothing for " + length;
              });
    }
    String fate =
        switch (cut.damage()) {
          case REQUEST_LOST_FIN, REPLY_LOST_FIN -> "was lost and the connection closed" + cutOff;
          case REQUEST_LOST_RST, REPLY_LOST_RST -> "was lost and the connection reset" + cutOff;
          case REQUEST_HELD, REPLY_HELD, UNCUT -> "was held back for " + length;
          case SILENT ->
              "was never sent: its host fell silent, and its sockets stayed open for " + length;
          case KILLED -> "never arrived: it was killed";
        };
    return "in %s's %s, %s %s".formatted(VICTIM, call, bytes, fate);
  }
}

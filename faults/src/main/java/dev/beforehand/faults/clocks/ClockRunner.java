package dev.beforehand.faults.clocks;

import static dev.beforehand.histories.util.Durations.MICROSECOND;
import static dev.beforehand.histories.util.Durations.SECOND;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.clocks.ClockStep.Kind;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.clocks.MutableClock;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.threads.NotSimulatedException;
import dev.beforehand.threads.SimulatedJvm;
import dev.beforehand.threads.UncaughtException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Carries out one plan on a clock, step by step, in virtual time. */
final class ClockRunner {
  // How long a call may wait for a physical clock that is behind, before that counts as a refusal.
  private static final long REFUSAL_NANOS = 60 * SECOND;
  // How long it may wait for anything else, such as a bound that it stored before a restart.
  private static final long HANG_NANOS = 3600 * SECOND;
  // A clock that has waited or refused this often in a burst has shown how it meets a full counter.
  private static final int MAX_INTERRUPTIONS = 3;

  private final ClockSubject subject;
  private final ClockPlan plan;
  private final ClockLog log = new ClockLog();
  private final Map<Integer, ClockProcess> processes = new TreeMap<>();
  private final List<ClockCall> open = new ArrayList<>();
  private long time;
  private int stepNumber;
  private boolean ended;

  private ClockRunner(ClockSubject subject, ClockPlan plan) {
    this.subject = subject;
    this.plan = plan;
    this.time = plan.startNanos();
  }

  /**
   * What the plan made the subject do.
   *
   * @throws InputException if the subject cannot be loaded, or does what is not simulated
   */
  static ClockLog run(ClockSubject subject, ClockPlan plan) {
    ClockRunner runner = new ClockRunner(subject, plan);
    try {
      runner.takeSteps();
    } catch (NotSimulatedException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    } catch (UncaughtException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof LinkageError) {
        throw new InputException(
            "cannot load the clock: " + Objects.requireNonNullElse(cause.getCause(), cause));
      }
      runner.log.error =
          "a thread threw " + PlainValues.printed(cause) + StepFunction.sourceLocation(cause);
    } finally {
      runner.processes.values().forEach(ClockProcess::close);
    }
    return runner.log;
  }

  private void takeSteps() {
    for (; stepNumber < plan.steps().size() && !ended && log.error == null; stepNumber++) {
      take(plan.steps().get(stepNumber));
      passTime(time + MICROSECOND);
      processes.values().forEach(this::recordLoneRead);
    }
  }

  private ClockProcess process(int number) {
    return processes.computeIfAbsent(number, any -> new ClockProcess(number, plan.seed()));
  }

  private void take(ClockStep step) {
    ClockProcess process = process(step.process());
    switch (step.kind()) {
      case STAMP, SEND -> call(process, step, null);
      case RECEIVE, RECEIVE_OLDEST -> {
        ClockCall send = deliver(process, step);
        if (send != null) {
          call(process, step, send);
        }
      }
      case CONTEND -> contend(process, step);
      case RACE -> race(process, step, null);
      case RECEIVE_RACE -> race(process, step, isShared(process) ? deliver(process, step) : null);
      case WAIT -> passTime(time + step.amount());
      case SET_CLOCK -> {
        log.note(fault(FaultKind.SKEW.toString(), step, null));
        process.setClock(step.amount());
      }
      case STAND_STILL -> {
        log.note(fault(FaultKind.SKEW.toString(), step, null));
        process.standStill(time, step.amount());
      }
      case RESTART -> restart(process, step);
    }
  }

  /** The send whose message the step receives, if its peer has made one. */
  private @Nullable ClockCall deliver(ClockProcess process, ClockStep step) {
    ClockProcess peer = process(step.peer());
    if (peer.sends.isEmpty()) {
      return null;
    }
    process.saw(peer.highestSeen());
    return peer.sends.get(step.kind() == Kind.RECEIVE_OLDEST ? 0 : peer.sends.size() - 1);
  }

  private AppliedFault fault(String kind, ClockStep step, @Nullable Long until) {
    return new AppliedFault(
        kind,
        List.of(StepFunction.name(step.process())),
        null,
        time,
        until,
        step.describe(subject.noun(), true));
  }

  private void restart(ClockProcess process, ClockStep step) {
    log.note(fault(FaultKind.RESTART.toString(), step, time + step.amount()));
    noteEvent(process, EventType.CRASH);
    process.close();
    passTime(time + step.amount());
    noteEvent(process, EventType.RESTART);
  }

  /** Without messages, a report shows a restart by its fault alone. */
  private void noteEvent(ClockProcess process, EventType type) {
    if (!subject.isGenerator()) {
      log.note(Event.of(StepFunction.name(process.number), type).time(time));
    }
  }

  /** A library's own thread may have read a setting of the clock that no call will show. */
  private void recordLoneRead(ClockProcess process) {
    if (Math.abs(process.offsetRead - process.offsetRecorded) > SECOND) {
      process.offsetRecorded = process.offsetRead;
      log.note(
          Event.of(StepFunction.name(process.number), EventType.LOCAL)
              .value("a thread of the library reads the time")
              .time(time)
              .extra(StampFields.PHYSICAL, ClockHistory.instant(time + process.offsetRead)));
    }
  }

  private void call(ClockProcess process, ClockStep step, @Nullable ClockCall send) {
    process.submit(0, time, () -> burst(process, step, send, false));
    await(process);
  }

  private void contend(ClockProcess process, ClockStep step) {
    process.submit(0, time, () -> burst(process, step, null, false));
    if (isShared(process)) {
      process.submit(1, time, () -> burst(process, step, null, true));
    }
    await(process);
  }

  /** Whether a second thread may call the process's clock now. */
  private static boolean isShared(ClockProcess process) {
    return process.started != null && process.started.clock().isThreadSafe();
  }

  private void race(ClockProcess process, ClockStep step, @Nullable ClockCall send) {
    process.submit(
        0,
        time,
        () ->
            ask(
                process,
                new ClockCall(stepNumber, Kind.RACE, process.number, false, send),
                step.amount() + 1));
    process.run(time);
    if (process.isBusy() && process.holdUpNanos == 0 && isShared(process)) {
      log.note(fault("preemption", step, time + step.amount()));
      passTime(time + step.amount());
      process.submit(
          1,
          time,
          () -> ask(process, new ClockCall(stepNumber, Kind.RACE, process.number, true, null), 0));
    }
    await(process);
  }

  private void burst(
      ClockProcess process, ClockStep step, @Nullable ClockCall send, boolean second) {
    int interruptions = 0;
    for (long i = 0;
        i < step.amount() && interruptions < MAX_INTERRUPTIONS && log.error == null;
        i++) {
      ClockCall call = new ClockCall(stepNumber, step.kind(), process.number, second, send);
      ask(process, call, 0);
      interruptions += call.stamp == null || call.endNanos > call.beginNanos + 1 ? 1 : 0;
    }
  }

  /** Makes one call, on a simulated thread. A start that was refused is tried again first. */
  private void ask(ClockProcess process, ClockCall call, long holdUpNanos) {
    call.beginOrder = log.nextOrder();
    call.beginNanos = time;
    open.add(call);
    try {
      ClockSubject.Started started = started(process);
      process.holdUpNanos = holdUpNanos;
      call.stamp =
          call.send == null ? started.clock().tick() : started.clock().receive(call.send.given());
      if (call.stamp == null) {
        call.refusal = "null";
        log.error =
            StepFunction.name(process.number) + " was given null in place of a stamp or an id";
      } else {
        // Of two threads, the one that returns last may have the smaller stamp.
        Object last = process.lastStamp;
        boolean overtaken =
            call.kind.hasTwoThreads()
                && last != null
                && !subject.isGenerator()
                && started.clock().compare(call.stamp, last) == MutableClock.Order.BEFORE;
        process.lastStamp = overtaken ? last : call.stamp;
        if (call.kind == Kind.SEND) {
          process.sends.add(call);
        }
      }
      // A clock that rests on physical time alone is promised that it moves.
      time += started.own() instanceof Clock clock && !clock.toleratesSkew() ? 1 : 0;
    } catch (Exception e) {
      call.refusal = PlainValues.printed(e);
    }
    process.holdUpNanos = 0;
    open.remove(call);
    end(process, call);
    SimulatedJvm.madeProgress();
  }

  private ClockSubject.Started started(ClockProcess process) throws Exception {
    ClockSubject.Started started = process.started;
    if (started == null) {
      started =
          subject.start(process.number, process.store, process.lastStamp, () -> process.read(time));
      process.started = started;
      log.first = Objects.requireNonNullElse(log.first, started);
    }
    return started;
  }

  private void end(ClockProcess process, ClockCall call) {
    call.endOrder = log.nextOrder();
    call.endNanos = time;
    call.physicalNanos = process.physical(time);
    process.offsetRecorded = call.physicalNanos - time;
    process.offsetRead = process.offsetRecorded;
    log.calls.add(call);
    if (call.refusal == null) {
      log.given.add(call);
    } else {
      log.refusals.add(call.refusal);
    }
  }

  /** Lets time pass until the process's calls have returned, or the run must end without them. */
  private void await(ClockProcess process) {
    long since = time;
    long highest = Math.max(process.highestSeen(), process.physical(time));
    process.run(time);
    // To wait until the physical clock has caught up, or moves again, is a way to refuse.
    boolean behind = process.physical(since + REFUSAL_NANOS / 2) <= highest;
    long patience = behind ? REFUSAL_NANOS : HANG_NANOS;
    while (process.isBusy() && time - since < patience) {
      // Sleeps may overrun, and ever more so keeps a long wait cheap.
      long next = Math.max(process.nextWake(), time + 1 + (time - since) / 4);
      passTime(Math.min(next, since + patience));
    }
    if (!process.isBusy()) {
      return;
    }
    ended = true;
    String waited = "no answer after " + Durations.format(patience);
    for (ClockCall call : open) {
      call.refusal = waited;
      end(process, call);
    }
    if (!behind) {
      log.neverEnded = true;
      log.error =
          StepFunction.name(process.number)
              + "'s call never ends: it has "
              + waited
              + ", though its clock is not behind";
    }
  }

  private void passTime(long until) {
    time = until;
    for (ClockProcess process : processes.values()) {
      if (process.nextWake() <= time) {
        process.run(time);
      }
    }
  }
}

package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.run.RunCounts.TimerCount;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.impl.step.Effect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The timers of all processes in one simulated run: when each is due, and how it was used. */
final class SimulatedTimers {
  /** When a timer is due that is not set. */
  static final long NOT_SET = Long.MAX_VALUE;

  /** One name of one process, however often it is set. */
  static final class Timer {
    // The move that a scheduler has planned for it. It is cancelled when the timer is.
    @Nullable PendingMove move;
    private long due = NOT_SET;
    // Stays negative while the timer has only ever been set to never.
    private long longest = -1;
    private long fired;
  }

  private final List<Map<String, Timer>> ofProcess = new ArrayList<>();
  private int running;

  SimulatedTimers(int nodes) {
    for (int process = 0; process < nodes; process++) {
      ofProcess.add(new HashMap<>());
    }
  }

  Timer set(int process, Effect.SetTimer effect, long now) {
    Timer timer = ofProcess.get(process).get(effect.name());
    if (timer == null) {
      timer = new Timer();
      ofProcess.get(process).put(effect.name(), timer);
    }
    stop(timer);
    running++;
    timer.due = now + effect.delayNanos();
    if (!effect.meansNever()) {
      timer.longest = Math.max(timer.longest, effect.delayNanos());
    }
    return timer;
  }

  void cancel(int process, String name) {
    stop(requireNonNull(ofProcess.get(process).get(name)));
  }

  void fire(int process, String name) {
    Timer timer = requireNonNull(ofProcess.get(process).get(name));
    timer.fired++;
    stop(timer);
  }

  void cancelAll(int process) {
    ofProcess.get(process).values().forEach(this::stop);
  }

  private void stop(Timer timer) {
    running -= timer.due == NOT_SET ? 0 : 1;
    timer.due = NOT_SET;
    if (timer.move != null) {
      timer.move.cancel();
      timer.move = null;
    }
  }

  long dueAt(int process, @Nullable String name) {
    Timer timer = ofProcess.get(process).get(name);
    return timer == null ? NOT_SET : timer.due;
  }

  boolean anyIsSet() {
    return running > 0;
  }

  List<TimerCount> counts() {
    List<TimerCount> counts = new ArrayList<>();
    for (Map<String, Timer> timers : ofProcess) {
      timers.forEach(
          (name, timer) -> {
            if (timer.longest >= 0 || timer.fired > 0) {
              counts.add(new TimerCount(name, Math.max(0, timer.longest), timer.fired));
            }
          });
    }
    return counts;
  }
}

package dev.beforehand.impl.nodes;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Context;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Keeps a timer of the process for each of its threads that is in a timed wait. */
final class ThreadTimers {
  private static final long MAX_DELAY_NANOS = Duration.ofDays(365).toNanos();

  private record Wait(Thread thread, long wakeNanos) {}

  private final TimerNames inUse = new TimerNames();
  private final Map<String, Wait> waits = new HashMap<>();
  private final IdentityHashMap<Thread, String> names = new IdentityHashMap<>();

  /** Replaces the thread's timer. No run lasts as long as the longest delay, which is never. */
  void set(Thread thread, long wakeNanos, long nowNanos, Context<Object> step) {
    String old = names.remove(thread);
    waits.remove(old);
    inUse.release(old);
    long delay = Math.max(0, wakeNanos - nowNanos);
    String name =
        delay < MAX_DELAY_NANOS ? inUse.take(TimerNames.withSize(kindOf(thread), delay)) : null;
    if (old != null && !old.equals(name)) {
      step.cancelTimer(old);
    }
    if (name != null) {
      names.put(thread, name);
      waits.put(name, new Wait(thread, wakeNanos));
      step.setTimer(name, Duration.ofNanos(delay));
    }
  }

  /** Forgets a timer that has run out, and returns when it was due. */
  long fire(String timer) {
    Wait wait = requireNonNull(waits.remove(timer));
    names.remove(wait.thread());
    inUse.release(timer);
    return wait.wakeNanos();
  }

  /** The words that its name begins with, which the threads of one pool have in common. */
  private static String kindOf(Thread thread) {
    String name = thread.getName();
    int end = 0;
    for (int i = 0; i < name.length() && !Character.isDigit(name.charAt(i)); i++) {
      end = Character.isLetter(name.charAt(i)) ? i + 1 : end;
    }
    return end == 0 ? "thread" : name.substring(0, end);
  }
}

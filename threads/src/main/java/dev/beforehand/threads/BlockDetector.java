package dev.beforehand.threads;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the running thread is blocked or busy outside the simulation, so that no other can
 * ever run. It counts looks and processor time, so that a machine that is slow or was suspended
 * raises no alarm.
 */
final class BlockDetector {
  static final long NANOS_BETWEEN_LOOKS = 100_000_000;
  private static final int MAX_LOOKS = 30;
  private static final long MAX_BUSY_NANOS = 5_000_000_000L;

  private StackTraceElement[] lastStack = {};
  private int looks;
  private long lastTurn = -1;
  private long busySince;

  /**
   * Looks at the carrier that is running, and gives the refusal once there is no more doubt.
   *
   * @param turn a number that changes whenever a thread is given a turn
   */
  Optional<NotSimulatedException> look(@Nullable Thread carrier, long turn) {
    StackTraceElement[] stack =
        carrier == null ? new StackTraceElement[0] : carrier.getStackTrace();
    if (carrier == null
        || stack.length == 0
        || Arrays.stream(stack).anyMatch(BlockDetector::isPartOfSimulation)) {
      lastTurn = -1;
      return Optional.empty();
    }
    @SuppressWarnings("deprecation") // Its successor is not in Java 17.
    long used = ManagementFactory.getThreadMXBean().getThreadCpuTime(carrier.getId());
    boolean blocked = carrier.getState() != Thread.State.RUNNABLE || stack[0].isNativeMethod();
    looks = turn == lastTurn && blocked && Arrays.equals(stack, lastStack) ? looks + 1 : 0;
    busySince = turn == lastTurn ? busySince : used;
    lastStack = stack;
    lastTurn = turn;
    boolean busy = used - busySince > MAX_BUSY_NANOS;
    if ((looks < MAX_LOOKS && !busy) || Debugger.holdsAThread()) {
      return Optional.empty();
    }
    StackTraceElement called = stack[0];
    for (int i = 1; i < stack.length && stack[i].getModuleName() != null; i++) {
      called = stack[i];
    }
    String what = busy ? "ran for 5 s without a pause in " : "blocked in ";
    return Optional.of(
        new NotSimulatedException(
            what + called.getClassName() + "." + called.getMethodName(), stack));
  }

  /** On a busy machine, a handover or the loading of a class may wait for long. */
  private static boolean isPartOfSimulation(StackTraceElement frame) {
    return frame.getMethodName().equals("loadClass") || frame.getMethodName().equals("awaitSignal");
  }
}

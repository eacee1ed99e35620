package dev.beforehand.threads;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the running thread is blocked outside the simulation, so that no other can ever run.
 * It counts looks and not time, so that a machine that was suspended raises no alarm.
 */
final class BlockDetector {
  static final long NANOS_BETWEEN_LOOKS = 100_000_000;
  private static final int MAX_LOOKS = 30;

  private StackTraceElement[] lastStack = {};
  private int looks;

  /** Looks at the carrier that is running, and gives the refusal once there is no more doubt. */
  Optional<NotSimulatedException> look(@Nullable Thread carrier) {
    StackTraceElement[] stack =
        carrier == null ? new StackTraceElement[0] : carrier.getStackTrace();
    boolean blocked =
        carrier != null
            && stack.length > 0
            && (carrier.getState() != Thread.State.RUNNABLE || stack[0].isNativeMethod())
            && Arrays.stream(stack).noneMatch(BlockDetector::isPartOfSimulation);
    looks = blocked && Arrays.equals(stack, lastStack) ? looks + 1 : 0;
    lastStack = stack;
    if (looks < MAX_LOOKS || Debugger.holdsAThread()) {
      return Optional.empty();
    }
    StackTraceElement called = stack[0];
    for (int i = 1; i < stack.length && stack[i].getModuleName() != null; i++) {
      called = stack[i];
    }
    return Optional.of(
        new NotSimulatedException(
            "blocked in " + called.getClassName() + "." + called.getMethodName(), stack));
  }

  /** On a busy machine, a handover or the loading of a class may wait for long. */
  private static boolean isPartOfSimulation(StackTraceElement frame) {
    return frame.getMethodName().equals("loadClass") || frame.getMethodName().equals("awaitSignal");
  }
}

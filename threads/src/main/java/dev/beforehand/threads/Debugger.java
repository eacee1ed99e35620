package dev.beforehand.threads;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;

/** Tells a thread that is at a breakpoint from one that is stuck. */
public final class Debugger {
  private Debugger() {}

  /** Whether a debugger has suspended any thread of this JVM. */
  public static boolean holdsAThread() {
    return Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 0))
        .anyMatch(ThreadInfo::isSuspended);
  }
}

package dev.beforehand.histories;

import java.util.Arrays;

/**
 * The meaning of an {@link AppliedFault}'s name. A history may come from any tool, so the name is
 * free text; code that treats some faults differently asks {@link AppliedFault#type} instead.
 */
public enum AppliedFaultType {
  DELAY,
  PAUSE,
  PARTITION,
  SKEW,
  REORDER,
  LOSS,
  DUPLICATE,
  CRASH,
  RESTART,
  BANDWIDTH,
  RESET,
  /** A fault that Beforehand does not inject itself, such as one of Jepsen's nemesis. */
  OTHER;

  /** The type with this name, in any letter case, or else {@link #OTHER}. */
  public static AppliedFaultType named(String name) {
    return Arrays.stream(values())
        .filter(type -> type.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(OTHER);
  }

  /** Whether the fault stops its process, for good or for a while. */
  public boolean isCrashOrRestart() {
    return this == CRASH || this == RESTART;
  }
}

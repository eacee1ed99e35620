package dev.beforehand.histories;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fault that took effect during a run.
 *
 * @param kind its name as the history spells it, such as {@code loss}. A history may come from any
 *     tool, so it is free text
 * @param targets the processes that it affected; for a fault on a link, the sender and the receiver
 * @param message the id of the message that it lost, copied or let overtake
 * @param time when it began, on the clock of the events
 * @param until when it healed; absent for a fault of one instant and for a crash
 * @param detail a clause for people, such as "P1's REQUEST to P0 was lost"
 */
public record AppliedFault(
    String kind,
    List<String> targets,
    @Nullable String message,
    @Nullable Long time,
    @Nullable Long until,
    String detail) {
  public AppliedFault {
    targets = List.copyOf(targets);
  }

  /** Whether {@link #kind} is this name, in any letter case. */
  public boolean is(String name) {
    return kind.equalsIgnoreCase(name);
  }

  public boolean isPause() {
    return is("pause");
  }

  public boolean isLoss() {
    return is("loss");
  }

  public boolean isCrash() {
    return is("crash");
  }

  public boolean isRestart() {
    return is("restart");
  }

  /** Whether the fault stops its process, for good or for a while. */
  public boolean isCrashOrRestart() {
    return isCrash() || isRestart();
  }
}

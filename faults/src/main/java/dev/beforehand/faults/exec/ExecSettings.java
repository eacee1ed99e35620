package dev.beforehand.faults.exec;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Workload;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What all the runs of one program share.
 *
 * @param command the program and its arguments
 * @param duration how long the clients call, from the first call that succeeds
 * @param patience how long with no fault and no success counts as never
 */
public record ExecSettings(
    List<String> command, Workload<?> workload, int nodes, Duration duration, Duration patience) {
  /** The kinds of fault that can be applied to a program. */
  public static final Set<FaultKind> FAULTS =
      Set.copyOf(
          EnumSet.complementOf(EnumSet.of(FaultKind.SKEW, FaultKind.BANDWIDTH, FaultKind.RESET)));

  private static final int MAX_NODES = 64;

  public ExecSettings {
    command = List.copyOf(command);
    if (command.isEmpty()) {
      throw new InputException("the command of a node is empty");
    }
    if (nodes < 1 || nodes > MAX_NODES) {
      throw new InputException("the number of nodes must be from 1 to " + MAX_NODES);
    }
    requireUsable("duration", duration);
    requireUsable("patience", patience);
  }

  private static void requireUsable(String name, Duration length) {
    if (length.compareTo(Duration.ofMillis(100)) < 0 || length.compareTo(Duration.ofHours(1)) > 0) {
      throw new InputException("the " + name + " must be from 100 ms to 1 hour");
    }
  }
}

package dev.beforehand.checker.leases;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index of a history's faults that finds the first one that may have ended a client's session,
 * and so its hold.
 */
final class SessionFaults {
  private static final Comparator<AppliedFault> BY_START =
      Comparator.comparingLong(SessionFaults::start);

  // By the time at which a fault healed: the first to begin of those that healed then or later.
  private final TreeMap<Long, AppliedFault> onAll = new TreeMap<>();
  private final Map<String, TreeMap<Long, AppliedFault>> onProcess = new HashMap<>();

  SessionFaults(History history) {
    List<AppliedFault> lastHealedFirst =
        history.faults().stream()
            .map(History.PlacedFault::fault)
            .filter(fault -> fault.time() != null)
            .sorted(Comparator.comparingLong(SessionFaults::healed).reversed())
            .toList();
    for (AppliedFault fault : lastHealedFirst) {
      if (fault.targets().isEmpty() || fault.isRestart()) {
        add(onAll, fault);
      }
      fault.targets().forEach(p -> add(onProcess.computeIfAbsent(p, k -> new TreeMap<>()), fault));
    }
  }

  /**
   * The first to begin of the faults that struck the process, or a server, between two times. A
   * fault counts if it had not healed before {@code from}.
   */
  @Nullable AppliedFault first(String process, long from, long until) {
    return Stream.of(onAll, onProcess.getOrDefault(process, onAll))
        .map(faults -> faults.ceilingEntry(from))
        .filter(Objects::nonNull)
        .map(Map.Entry::getValue)
        .min(BY_START)
        .filter(fault -> start(fault) < until)
        .orElse(null);
  }

  static long start(AppliedFault fault) {
    return requireNonNull(fault.time());
  }

  static long healed(AppliedFault fault) {
    Long until = fault.until();
    return until == null ? start(fault) : until;
  }

  private static void add(NavigableMap<Long, AppliedFault> faults, AppliedFault fault) {
    if (faults.isEmpty() || BY_START.compare(fault, faults.firstEntry().getValue()) < 0) {
      faults.put(healed(fault), fault);
    }
  }
}

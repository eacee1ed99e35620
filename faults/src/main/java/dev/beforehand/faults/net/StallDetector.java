package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.net.wire.FramedSocket;
import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.net.wire.RunClock;
import dev.beforehand.faults.run.ClientDriver;
import dev.beforehand.faults.run.ProgressTimeout;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.util.Durations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ends a real run that does not settle by itself. It pings the nodes, and counts the rounds that
 * all have answered instead of time, so a slow or suspended machine cannot make a run seem stuck.
 */
final class StallDetector {
  private static final long ROUND_NANOS = 100 * Durations.MILLISECOND;
  private static final int MAX_SILENT_ROUNDS = 600;
  private static final int MAX_ENTRIES_WITHOUT_CLIENT = 500_000;

  private final RunCoordinator coordinator;
  private final LiveNodes liveNodes;
  private final ClientDriver clients;
  private final NodeFaultInjector injector;
  private final ProgressTimeout timeout;
  private final RunClock clock;
  private final long healed;
  private final Map<Integer, RepeatCounter> silences = new HashMap<>();
  private final Map<String, RepeatCounter> blockedLinks = new HashMap<>();
  private final RepeatCounter quiet = new RepeatCounter();
  private final RepeatCounter flood = new RepeatCounter();

  /** Counts how often in a row something has stayed the same. */
  private static final class RepeatCounter {
    private Object last = "";
    private long length;

    long add(Object now, boolean counts) {
      length = counts && now.equals(last) ? length + 1 : 0;
      last = now;
      return length;
    }
  }

  StallDetector(RunCoordinator coordinator, NodeFaultInjector injector) {
    this.coordinator = coordinator;
    this.liveNodes = coordinator.liveNodes;
    this.clients = coordinator.clients;
    this.injector = injector;
    this.timeout = new ProgressTimeout(coordinator.scenario);
    this.clock = coordinator.clock;
    this.healed =
        coordinator.scenario.plan().stream()
            .filter(fault -> fault.kind() != FaultKind.DELAY)
            .mapToLong(Fault::endNanos)
            .max()
            .orElse(0);
  }

  void observe(JournalEntry.TakenStep step) {
    step.effects().forEach(timeout::observe);
    if (flood.add(clients.lastActive(), true) > MAX_ENTRIES_WITHOUT_CLIENT) {
      coordinator.stopIncomplete(MAX_ENTRIES_WITHOUT_CLIENT + " steps in a row served no client");
    }
  }

  /** How long a client may wait with no fault and no grant. */
  long patience() {
    return timeout.nanos();
  }

  /** Schedules the next round of pings, which schedules the one after it. */
  void scheduleRound() {
    coordinator.at(
        clock.now() + ROUND_NANOS / clock.slowdown(),
        () -> {
          if (allHaveAnswered()) {
            round();
          }
          scheduleRound();
        });
  }

  private boolean allHaveAnswered() {
    boolean all = true;
    for (NodeIncarnation node : liveNodes.all()) {
      all &= !node.hasPendingCommand();
      RepeatCounter silence = silences.computeIfAbsent(node.id, any -> new RepeatCounter());
      if (silence.add(node.lastTime, node.hasPendingCommand() && node.pauses == 0)
          > MAX_SILENT_ROUNDS) {
        coordinator.stopStalled(node.name() + " stopped answering; a handler of it may never end");
      }
    }
    return all;
  }

  private void round() {
    boolean calm =
        !clients.hasScheduledCall() && !injector.blocksProgress() && clock.now() > healed;
    int faults = coordinator.assembler.faultCount();
    long rounds = quiet.add(List.of(clients.lastActive(), faults, injector.changes()), calm);
    long enough = timeout.nanos() / ROUND_NANOS * clock.slowdown() + 1;
    boolean linkBlocked = longestBlockedLink() > enough / 2;
    if (rounds < enough) {
      // A ping waiting at a paused process would make its pause count as having had an effect.
      liveNodes.all().stream()
          .filter(node -> node.pauses == 0)
          .forEach(node -> node.send(NodeCommand.Control.PING));
    } else if (linkBlocked) {
      coordinator.stopStalled(
          "messages are stuck between the processes with no fault to hold them");
    } else if (clients.hasWaitingClient()) {
      coordinator.stop(Ending.gaveUp(clock.now(), timeout.nanos()));
    } else {
      coordinator.stopIncomplete(
          "messages still cause messages long after the clients were done (if that is by design, say"
              + " Traits.neverQuiet)");
    }
  }

  private long longestBlockedLink() {
    long longest = 0;
    for (NodeIncarnation from : liveNodes.all()) {
      for (NodeIncarnation to : liveNodes.all()) {
        RepeatCounter blocked =
            blockedLinks.computeIfAbsent(
                FramedSocket.linkName(from.id, to.id), any -> new RepeatCounter());
        long arrived = to.counters.arrived().get(from.process);
        longest = Math.max(longest, blocked.add(arrived, from.inFlightTo(to) > 0));
      }
    }
    return longest;
  }
}

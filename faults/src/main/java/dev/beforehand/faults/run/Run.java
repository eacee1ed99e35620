package dev.beforehand.faults.run;

import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.StepFunction;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a protocol.
 *
 * @param schedule what replays it exactly, if it was simulated
 * @param doubt why the run did not test what it was meant to, if so
 * @param trace its steps in order, from the start of each process, if it was simulated
 * @param counts what the simulator counted
 */
public record Run(
    History history,
    @Nullable Schedule schedule,
    @Nullable RunDoubt doubt,
    List<TracedStep> trace,
    @Nullable RunCounts counts) {

  /** A run whose steps are not known. */
  public Run(History history, @Nullable Schedule schedule, @Nullable RunDoubt doubt) {
    this(history, schedule, doubt, List.of(), null);
  }

  /** This run with the same events under another header or other options. */
  public Run withHistory(History same) {
    return new Run(same, schedule, doubt, trace, counts);
  }

  /** Whether half the servers or more stopped for good, so that no majority was left. */
  public boolean lostMajority(Traits traits) {
    int nodes = schedule != null ? schedule.nodes() : history.processes().size();
    // A history that was cut short may not name all processes.
    int servers = Math.max(0, traits.serverCount(nodes));
    List<String> clients = IntStream.range(servers, nodes).mapToObj(StepFunction::name).toList();
    long crashed =
        history.faults().stream()
            .map(History.PlacedFault::fault)
            .filter(fault -> fault.isCrash())
            .filter(fault -> Collections.disjoint(fault.targets(), clients))
            .count();
    return crashed > 0 && 2 * crashed >= nodes - clients.size();
  }
}

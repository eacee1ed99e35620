package dev.beforehand.faults.sim;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.run.ClientDriver;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Has clients read what the faults have left, since another write would hide a lost one. Each
 * client's last requests wait until the faults have healed, and then read one key each. In half the
 * runs, more of the earlier requests are reads too.
 */
final class ClientReads implements ReactiveTechnique {
  private final ReactiveRun run;
  private final ClientDriver clients;
  private final double readRate;
  private final int lastRequests;
  private final List<PendingMove> held = new ArrayList<>();

  ClientReads(ReactiveRun run, ClientDriver clients) {
    this.run = run;
    this.clients = clients;
    this.readRate = run.any(List.of(0.0, 0.5));
    int keys =
        IntStream.range(0, run.scenario.nodes())
            .map(process -> clients.reads(process).size())
            .reduce(1, Math::max);
    this.lastRequests = Math.min(keys, run.scenario.load().requests() / 2);
  }

  /** Whether the clients have nothing to do but their last requests. */
  boolean areAllThatIsLeft() {
    return clients.isDoneExceptFor(lastRequests);
  }

  @Override
  public boolean intercepts(PendingMove move) {
    int left = clients.requestsLeft(move.process);
    if (move.kind != Kind.REQUEST || left < 1) {
      return false;
    }
    boolean isLast = left <= lastRequests;
    if (isLast && !run.healed) {
      run.queue.hold(move);
      held.add(move);
      return true;
    }
    if (isLast || run.random.nextDouble() < readRate) {
      List<Integer> reads = clients.reads(move.process);
      if (!reads.isEmpty()) {
        // If there are more keys than last requests, each client goes on where another stops.
        move.choice =
            isLast
                ? reads.get((move.process * lastRequests + left) % reads.size())
                : run.any(reads);
      }
    }
    return false;
  }

  @Override
  public void heal(long now) {
    if (run.faults.endsLoad()) {
      clients.limitRequests(lastRequests);
    }
    DurationRange wait = new DurationRange(0, 2 * run.faults.scaleNanos());
    held.forEach(move -> run.queue.resume(move, now + wait.draw(run.random)));
  }
}

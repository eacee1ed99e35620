package dev.beforehand.faults.run;

import dev.beforehand.histories.Ending;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.workloads.LockWorkload;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Looks for a lost permit. After the load, clients ask one after another and keep what they get,
 * until all permits of one lock are held. A client that is refused asks again, also after the run's
 * patience. A crash may take a permit with it, and a lease cannot be kept, so either ends this.
 */
public final class PermitProbe {
  /** Who is to ask, with which of the workload's calls, and when. */
  public record Request(int process, int choice, long time) {}

  private static final int MAX_REFUSALS = 60;
  // A lock that changes by itself may grant only at some moments, as when the last permit comes by
  // on a ring. Those are the rarer the more clients there are.
  private static final int MAX_REFUSALS_FOR_EACH_CLIENT_IF_VARYING = 200;

  private final List<Integer> askers;
  private final int clientCount;
  private final int choice;
  private final long gap;
  private final SplittableRandom random;
  private final List<Integer> holders = new ArrayList<>();
  private boolean over;
  private boolean begun;
  private int refusals;
  private int maxRefusals = MAX_REFUSALS;
  private long firstAsked;
  private long lastAsked;

  /** A probe by these clients, which leaves at least {@code gap} nanoseconds between requests. */
  public PermitProbe(
      Workload<?> workload, List<Integer> clients, long gap, SplittableRandom random) {
    this.gap = gap;
    this.clientCount = clients.size();
    this.random = random;
    if (workload instanceof LockWorkload locks && Math.min(locks.permits(), clients.size()) > 1) {
      List<Invocation> calls = locks.next(locks.newClient(0, 1));
      int[] choices =
          IntStream.range(0, calls.size()).filter(i -> !locks.isExclusive(calls.get(i))).toArray();
      choice = choices[random.nextInt(choices.length)];
      askers = clients.subList(Math.max(0, clients.size() - locks.permits()), clients.size());
    } else {
      choice = 0;
      askers = List.of();
      over = true;
    }
  }

  public boolean hasNext() {
    return !over && refusals < maxRefusals;
  }

  /** Whether its clients are asking, or keep their permits. */
  boolean isActive() {
    return begun && !over;
  }

  public Request next(long time, long patience, boolean varies) {
    maxRefusals = varies ? MAX_REFUSALS_FOR_EACH_CLIENT_IF_VARYING * clientCount : MAX_REFUSALS;
    lastAsked = time + gap + (refusals == 1 ? patience : random.nextLong(gap + patience / 1000));
    firstAsked = begun ? firstAsked : lastAsked;
    begun = true;
    return new Request(askers.get(holders.size()), choice, lastAsked);
  }

  public void onRefused() {
    refusals++;
  }

  /** Notes a grant, and says whether all permits are now held. */
  public boolean onGranted(int process) {
    refusals = 0;
    holders.add(process);
    return holders.size() == askers.size();
  }

  /** Ends the probe, and returns the clients that are to release. */
  public List<Integer> end() {
    List<Integer> releasing = over ? List.of() : holders;
    over = true;
    return releasing;
  }

  /** The ending of a run that came to rest while this was active. */
  public Ending ending() {
    return new Ending(Ending.State.SETTLED, lastAsked, lastAsked - firstAsked, null);
  }
}

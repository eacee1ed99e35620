package dev.beforehand.impl;

import dev.beforehand.histories.EventType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where one client is in its {@link Workload}. Immutable.
 *
 * @param state what the workload remembers of the client
 * @param next the calls that it may make now: none while one is open
 * @param holds see {@link Workload#holds}
 * @param open the call that it waits for
 * @param calls the number of its next request
 */
public record Client(
    Object state, List<Invocation> next, boolean holds, @Nullable Request open, int calls) {

  /** Stands for the client of a process that has none. */
  public static final Client NONE = new Client("none", List.of(), false, null, 0);

  /** The client of this number, before its first call. */
  public static <C> Client start(Workload<C> workload, int client, int clients) {
    return ready(workload, workload.newClient(client, clients), 0);
  }

  /** This client once it has made a call. */
  public Client call(int process, Invocation call) {
    return new Client(state, List.of(), false, new Request(process, calls, call), calls + 1);
  }

  /** This client once its open call has ended. */
  public <C> Client complete(Workload<C> workload, EventType outcome, @Nullable Object result) {
    if (open == null) {
      throw new IllegalStateException("no call is open");
    }
    return ready(
        workload, workload.after(stateIn(workload), open.invocation(), outcome, result), calls);
  }

  /** The place of the first of its next calls that {@link Workload#succeedsAlone}, or -1. */
  public int loneChoice(Workload<?> workload) {
    return IntStream.range(0, next.size())
        .filter(choice -> workload.succeedsAlone(next.get(choice)))
        .findFirst()
        .orElse(-1);
  }

  /** See {@link Workload#finalCalls}. */
  public <C> List<Invocation> finalCalls(Workload<C> workload) {
    return equals(NONE) ? List.of() : workload.finalCalls(stateIn(workload));
  }

  /** This client once its process has crashed. */
  public <C> Client crash(Workload<C> workload) {
    if (equals(NONE)) {
      return this;
    }
    Client idle = open == null ? this : complete(workload, EventType.INFO, null);
    return ready(workload, workload.afterCrash(idle.stateIn(workload)), calls);
  }

  @SuppressWarnings({"unchecked", "UnusedVariable"}) // The state came from this workload.
  private <C> C stateIn(Workload<C> workload) {
    return (C) state;
  }

  private static <C> Client ready(Workload<C> workload, C state, int calls) {
    List<Invocation> next = List.copyOf(workload.next(state));
    return new Client(state, next, !next.isEmpty() && workload.holds(state), null, calls);
  }
}

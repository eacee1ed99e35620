package dev.beforehand.faults.services.calls;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a workload around one fault. In a round, a client calls each operation that the
 * workload offers it once. There are rounds before the fault, during it and after it.
 *
 * @param <C> what the workload has a client remember
 */
final class WorkloadCalls<C> implements CallSequence {
  static final int CLIENTS = 3;

  private final CallSession session;
  private final Workload<C> workload;
  private final List<C> memories;
  private final Map<String, Integer> callsMade = new ConcurrentHashMap<>();

  WorkloadCalls(CallSession session, Workload<C> workload) {
    this.session = session;
    this.workload = workload;
    memories =
        new CopyOnWriteArrayList<>(
            IntStream.range(0, CLIENTS)
                .mapToObj(client -> workload.newClient(client, CLIENTS))
                .toList());
  }

  /** The calls that clients are offered at their start. */
  static <C> List<Invocation> samples(Workload<C> workload, int clients) {
    return IntStream.range(0, clients)
        .mapToObj(client -> workload.newClient(client, clients))
        .flatMap(
            client ->
                Stream.concat(workload.next(client).stream(), workload.finalCalls(client).stream()))
        .toList();
  }

  /** The operations that a client may call now. */
  List<String> operations(int client) {
    return workload.next(memories.get(client)).stream().map(Invocation::name).distinct().toList();
  }

  /** The victim goes last, so that what it has seen is current, and its cas can succeed. */
  @Override
  public void before() throws InterruptedException {
    round(RIVAL);
    round(0);
  }

  @Override
  public void target(@Nullable String operation) throws InterruptedException {
    call(0, requireNonNull(operation));
  }

  @Override
  public void meanwhile() throws InterruptedException {
    for (String operation : operations(RIVAL)) {
      call(RIVAL, operation);
    }
  }

  @Override
  public void after() throws InterruptedException {
    List<Integer> alive =
        IntStream.of(2, RIVAL, 0).filter(client -> !session.isKilled(client)).boxed().toList();
    for (int client : alive) {
      round(client);
    }
    if (workload.isEventual()
        && alive.stream()
            .anyMatch(client -> !workload.finalCalls(memories.get(client)).isEmpty())) {
      // Time for the service to converge.
      TimeUnit.NANOSECONDS.sleep(session.settings.patience().toNanos() / 6);
    }
    for (int client : alive) {
      for (int made = 0; made < workload.finalCalls(memories.get(client)).size(); made++) {
        Invocation last = workload.finalCalls(memories.get(client)).get(made);
        session.insist(() -> call(client, last, true));
      }
    }
  }

  private void round(int client) throws InterruptedException {
    for (String operation : operations(client)) {
      session.insist(() -> call(client, operation));
    }
  }

  /** Calls an operation on the first key that it is offered for, with each argument in turn. */
  private Completion call(int client, String operation) throws InterruptedException {
    List<Invocation> offered =
        workload.next(memories.get(client)).stream()
            .filter(call -> call.name().equals(operation))
            .toList();
    if (offered.isEmpty()) {
      return Completion.fail("the workload has no more such calls");
    }
    List<Invocation> onOneKey =
        offered.stream().filter(call -> Objects.equals(call.key(), offered.get(0).key())).toList();
    return call(
        client, onOneKey.get(callsMade.merge(operation, 1, Integer::sum) % onOneKey.size()), false);
  }

  private Completion call(int client, Invocation call, boolean isFinal)
      throws InterruptedException {
    Completion end = session.call(client, call, isFinal);
    try {
      memories.set(client, workload.after(memories.get(client), call, end.outcome(), end.result()));
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "the adapter's answer to "
              + call.name()
              + " does not fit the workload: "
              + e.getMessage());
    }
    return end;
  }
}

package dev.beforehand.impl.registers;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Timestamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.RegisterWorkload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The state machine of Lamport's "Time, Clocks, and the Ordering of Events in a Distributed System"
 * (1978): every process executes all commands in their total order. The machine is a set of
 * registers. The parameter {@code localReads} plants a bug: a read is then no command.
 */
public final class ReplicatedStateMachine
    implements Service<ReplicatedStateMachine.Replica, ReplicatedStateMachine.Announcement> {

  /** What a process sends. Either kind promises that its later commands have later stamps. */
  public sealed interface Announcement {}

  /** A client's request, for every process to execute. */
  public record Command(Request request) implements Announcement {}

  /** A command has arrived. */
  public enum Ack implements Announcement {
    ACK
  }

  /** A command with its place in the total order. */
  public record QueuedCommand(Timestamp timestamp, Request request) {}

  /**
   * What one process knows.
   *
   * @param queue the commands that it has not yet executed, in the total order
   * @param latest the stamp of the latest message from each other process
   */
  public record Replica(
      Map<String, Object> registers, List<QueuedCommand> queue, List<Stamp> latest) {}

  private final RegisterWorkload workload;
  private final boolean localReads;

  public ReplicatedStateMachine(Parameters parameters) {
    workload = RegisterKeys.workload(parameters);
    localReads = parameters.flag("localReads", false);
  }

  @Override
  public Replica initial(Context<Announcement> context) {
    return new Replica(
        Map.of(), List.of(), List.copyOf(Collections.nCopies(context.nodes(), context.stamp())));
  }

  /** Rule 1: to issue a command, broadcast it with its stamp and queue it. */
  @Override
  public Replica onCall(Replica replica, Request request, Context<Announcement> context) {
    if (localReads && request.name().equals(RegisterWorkload.READ)) {
      context.ok(request, replica.registers().get(request.key()));
      return replica;
    }
    Timestamp issued = new Timestamp(context.broadcast(new Command(request)), context.self());
    return enqueue(replica, issued, request);
  }

  @Override
  public Replica onMessage(
      Replica replica, Received<Announcement> received, Context<Announcement> context) {
    Timestamp sent = received.timestamp();
    Replica next = heard(replica, sent);
    if (received.message() instanceof Command command) {
      next = acknowledge(next, sent, command.request(), context);
    }
    return executeStable(next, context);
  }

  /** Rule 2: on a command, queue it and send its issuer a stamped ACK. */
  private static Replica acknowledge(
      Replica replica, Timestamp issued, Request request, Context<Announcement> context) {
    context.send(issued.process(), Ack.ACK);
    return enqueue(replica, issued, request);
  }

  /**
   * Rule 3: execute the first command of your queue once every other process has sent a message
   * that is no earlier. As links keep their order, no earlier command can then arrive.
   */
  private static Replica executeStable(Replica replica, Context<Announcement> context) {
    Map<String, Object> registers = replica.registers();
    List<QueuedCommand> queue = new ArrayList<>(replica.queue());
    while (!queue.isEmpty()
        && context.peers().stream()
            .allMatch(peer -> hasPassed(replica, peer, queue.get(0).timestamp()))) {
      registers = execute(registers, queue.remove(0).request(), context);
    }
    return new Replica(registers, List.copyOf(queue), replica.latest());
  }

  /** The machine itself. The process that issued a command answers its client. */
  private static Map<String, Object> execute(
      Map<String, Object> registers, Request request, Context<Announcement> context) {
    String key = requireNonNull(request.key());
    Object found = registers.get(key);
    Object written = request.argument();
    boolean succeeds = true;
    if (request.argument() instanceof List<?> cas) {
      succeeds = Objects.equals(found, cas.get(0));
      written = succeeds ? cas.get(1) : null;
    }
    if (request.client() == context.self()) {
      if (succeeds) {
        context.ok(request, written == null ? found : null);
      } else {
        context.fail(request);
      }
    }
    return written == null ? registers : RegisterKeys.with(registers, key, written);
  }

  private static boolean hasPassed(Replica replica, int process, Timestamp command) {
    return new Timestamp(replica.latest().get(process), process).compareTo(command) >= 0;
  }

  private static Replica heard(Replica replica, Timestamp sent) {
    if (hasPassed(replica, sent.process(), sent)) {
      return replica;
    }
    List<Stamp> latest = new ArrayList<>(replica.latest());
    latest.set(sent.process(), sent.stamp());
    return new Replica(replica.registers(), replica.queue(), List.copyOf(latest));
  }

  private static Replica enqueue(Replica replica, Timestamp timestamp, Request request) {
    List<QueuedCommand> queue =
        Stream.concat(replica.queue().stream(), Stream.of(new QueuedCommand(timestamp, request)))
            .sorted(Comparator.comparing(QueuedCommand::timestamp))
            .toList();
    return new Replica(replica.registers(), queue, replica.latest());
  }

  @Override
  public Traits traits() {
    String[] both = {"linearizable", "progress"};
    return Traits.of(workload)
        .assumes("each link delivers its messages in the order sent", "reorder", "linearizable")
        .assumes("no message is lost", "loss", both)
        .assumes("each message arrives only once", "duplicate", "linearizable")
        .assumes("no process ever stops", "crash", "progress")
        .assumes("no process forgets its registers, queue and clock", "restart", both);
  }

  @Override
  public String describe(Replica replica) {
    return "registers %s, queue %s"
        .formatted(
            PlainValues.json(replica.registers()),
            replica.queue().stream()
                .map(any -> any.request().name() + " " + any.timestamp())
                .toList());
  }
}

package dev.beforehand.faults.exec;

import static dev.beforehand.histories.util.Durations.MILLISECOND;
import static dev.beforehand.histories.util.Durations.SECOND;

import dev.beforehand.faults.exec.MaelstromCalls.Completion;
import dev.beforehand.faults.live.RunTimer;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One client of one node. It follows the workload, with one call open at a time.
 *
 * <p>A client that waits for every answer, as of a lock, is part of its node's process, as in the
 * simulator. Clients that give calls up are processes of their own, so a node can have several.
 *
 * @param <C> what the workload has it remember
 */
final class ExecClient<C> {
  private static final long MAX_THINK_NANOS = 100 * MILLISECOND;
  private static final long MAX_HOLD_NANOS = 20 * MILLISECOND;
  private static final long RETRY_NANOS = 100 * MILLISECOND;
  private static final double SHARE_OF_WHOLE_LEASES = 0.05;

  /** The longest that a client which holds nothing waits between two calls. */
  static final long MAX_PAUSE_NANOS = MAX_THINK_NANOS + RETRY_NANOS;

  /**
   * What the clients of a run share.
   *
   * @param wantsCalls whether they are to make new calls
   */
  record Surroundings(
      ExecSettings settings,
      RunTimer timer,
      ExecRecorder recorder,
      CallTally tally,
      ExecCluster cluster,
      BooleanSupplier wantsCalls) {}

  /**
   * A call that awaits its answer.
   *
   * @param line the number of its request among its node's lines
   */
  private record OpenCall(Invocation call, long time, long msgId, long line) {}

  final String id;
  final int node;
  private final Workload<C> workload;
  private final Surroundings run;
  private final SplittableRandom random;
  private C memory;
  private @Nullable OpenCall open;
  private long lastMsgId;
  private long leaseEnd = Long.MAX_VALUE;
  // Rises with each step, so that a task which was set for an earlier one does nothing.
  private long step;

  ExecClient(
      Workload<C> workload, int number, int clients, Surroundings run, SplittableRandom random) {
    this.id = "c" + (number + 1);
    this.node = number % run.settings().nodes();
    this.workload = workload;
    this.run = run;
    this.random = random;
    this.memory = workload.newClient(number, clients);
  }

  static int perNode(Workload<?> workload) {
    return workload.timeout().isPresent() ? 2 : 1;
  }

  /** Begins to call, once its node is ready. */
  void start() {
    later(think(), this::callNext);
  }

  boolean isWaiting() {
    return open != null;
  }

  /** Whether it holds something that it is going to give up of its own accord. */
  boolean isHolding() {
    return open == null && workload.holds(memory);
  }

  /** Takes a message that a node, which need not be its own, addressed to it. */
  void receive(int from, NodeMessage answer) {
    OpenCall call = open;
    Long inReplyTo = answer.integer("in_reply_to");
    if (inReplyTo == null && isPartOfNode()) {
      throw new BadOutputException("answered a client with no integer as \"in_reply_to\"", answer);
    }
    if (call == null || inReplyTo == null || inReplyTo != call.msgId()) {
      // It answers a call that was given up, or repeats an answer.
      return;
    }
    Completion end = MaelstromCalls.completion(call.call(), answer);
    run.recorder().answered(from, answer, from == node ? call.line() : 0);
    if (end.code() == MaelstromCalls.TEMPORARILY_UNAVAILABLE && workload.holds(memory)) {
      // Others wait for what it holds, so it keeps trying to give that up.
      later(RETRY_NANOS, () -> request(call.call(), call.time()));
      return;
    }
    try {
      complete(call, end);
    } catch (IllegalArgumentException e) {
      throw new BadOutputException("gave a wrong answer, as " + e.getMessage(), answer);
    }
  }

  /** Its node is being killed. It calls again once it is started again. */
  void onCrash() {
    OpenCall call = open;
    if (call != null) {
      memory = workload.after(memory, call.call(), EventType.INFO, null);
      if (!isPartOfNode()) {
        record(call.call(), Completion.unanswered("its node crashed"), run.timer().now());
      }
    } else if (leaseEnd < run.timer().now()) {
      // The hold has ended with its lease, though the task that says so is late.
      callNext();
    }
    memory = workload.afterCrash(memory);
    open = null;
    leaseEnd = Long.MAX_VALUE;
    step++;
  }

  private void callNext() {
    List<Invocation> calls =
        workload.next(memory).stream().filter(MaelstromCalls::canSend).toList();
    if (calls.isEmpty() || !(workload.holds(memory) || run.wantsCalls().getAsBoolean())) {
      return;
    }
    Invocation call = calls.get(random.nextInt(calls.size()));
    // A client does nothing with a lock past its lease, however late this machine runs the task.
    long time = Math.min(run.timer().now(), leaseEnd);
    leaseEnd = Long.MAX_VALUE;
    long line = request(call, time).line();
    Event.Builder invoke = withArgument(event(EventType.INVOKE, call), call);
    if (isPartOfNode()) {
      run.recorder().invoked(node, line, invoke, time);
    } else {
      run.recorder().add(invoke, time);
    }
  }

  private OpenCall request(Invocation call, long time) {
    long msgId = ++lastMsgId;
    NodeMessage request =
        new NodeMessage(id, ExecNode.name(node), MaelstromCalls.request(call).put("msg_id", msgId));
    OpenCall made = new OpenCall(call, time, msgId, run.cluster().write(node, request));
    open = made;
    workload
        .timeout()
        .ifPresent(
            own -> {
              // A workload's own timeout suits the simulator's milliseconds.
              long limit = Math.max(own.toNanos(), Math.max(SECOND, duration() / 20));
              String why = "no answer within " + Durations.format(limit);
              later(limit, () -> complete(made, Completion.unanswered(why)));
            });
    return made;
  }

  private void complete(OpenCall call, Completion end) {
    long now = run.timer().now();
    memory = workload.after(memory, call.call(), end.outcome(), end.result());
    open = null;
    Long lease = end.lease();
    long left = lease == null ? Long.MAX_VALUE : lease - (now - call.time());
    if (lease != null) {
      run.recorder().compareInRealTime();
    }
    if (left <= 0) {
      // The client never holds this grant, but it releases it all the same.
      String why = "a lease of " + lease + " ns, which had run out when it arrived";
      record(call.call(), new Completion(EventType.FAIL, null, null, lease, -1, why), now);
      later(0, this::callNext);
      return;
    }
    record(call.call(), end, now);
    if (!workload.holds(memory)) {
      later(think() + (end.outcome() == EventType.OK ? 0 : backOff(end)), this::callNext);
      return;
    }
    long hold = random.nextLong(MILLISECOND, MAX_HOLD_NANOS);
    if (lease != null) {
      leaseEnd = now + Math.min(left, duration());
      // Only a hold that uses all of its lease shows a node that ends it early.
      hold = Math.min(left, random.nextDouble() < SHARE_OF_WHOLE_LEASES ? duration() / 4 : hold);
    }
    later(hold, this::callNext);
  }

  private static Event.Builder withArgument(Event.Builder event, Invocation call) {
    return call.argument() instanceof LockMode mode
        ? event.mode(mode)
        : event.value(call.argument());
  }

  private void record(Invocation call, Completion end, long time) {
    run.tally().count(call, end, time);
    Event.Builder event =
        end.result() != null
            ? event(end.outcome(), call).value(end.result())
            : withArgument(event(end.outcome(), call), call);
    if (end.error() != null) {
      event.extra(Event.ERROR, end.error());
    } else {
      event.token(end.token()).lease(end.lease());
    }
    if (isPartOfNode()) {
      run.recorder().completed(node, event, time);
    } else {
      run.recorder().add(event, time);
    }
  }

  /** Half the calls follow the last at once, so that they race with what it set off. */
  private long think() {
    return random.nextBoolean() ? 0 : random.nextLong(MAX_THINK_NANOS);
  }

  private static long backOff(Completion failure) {
    return failure.code() == MaelstromCalls.PRECONDITION_FAILED ? 0 : RETRY_NANOS;
  }

  private void later(long delay, Runnable task) {
    long own = ++step;
    run.timer()
        .at(
            run.timer().now() + delay,
            () -> {
              if (step == own) {
                task.run();
              }
            });
  }

  private Event.Builder event(EventType type, Invocation call) {
    return Event.of(isPartOfNode() ? ExecNode.name(node) : id, type).f(call.name()).key(call.key());
  }

  private boolean isPartOfNode() {
    return perNode(workload) == 1;
  }

  private long duration() {
    return run.settings().duration().toNanos();
  }
}

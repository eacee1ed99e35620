package dev.beforehand.faults.exec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beforehand.faults.live.CallTally;
import dev.beforehand.faults.live.Deployment;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.live.RunTimer;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.LockMode;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection to its node: it sends calls as requests, matches the answers, and records
 * both.
 *
 * <p>A client that waits for every answer, as of a lock, is part of its node's process, as in the
 * simulator. Clients that give calls up are processes of their own, so a node can have several.
 */
final class ExecClient {
  /**
   * A request that awaits its answer.
   *
   * @param line its number among its node's lines
   */
  private record OpenRequest(
      Deployment.Call call, Consumer<Completion> done, long msgId, long line) {}

  final String id;
  final int node;
  private final boolean isPartOfNode;
  private final Wire wire;
  private final RunTimer timer;
  private final ExecRecorder recorder;
  private final ExecCluster cluster;
  private @Nullable OpenRequest open;
  private long lastMsgId;

  ExecClient(
      int number,
      ExecSettings settings,
      RunTimer timer,
      ExecRecorder recorder,
      ExecCluster cluster) {
    this.id = "c" + (number + 1);
    this.node = number % settings.nodes();
    this.isPartOfNode = settings.workload().timeout().isEmpty();
    this.wire = settings.workload().wire();
    this.timer = timer;
    this.recorder = recorder;
    this.cluster = cluster;
  }

  void send(Deployment.Call call, Consumer<Completion> done) {
    long line = request(call, done);
    Event.Builder invoke = event(EventType.INVOKE, call.invocation());
    Object argument = call.invocation().argument();
    invoke = argument instanceof LockMode mode ? invoke.mode(mode) : invoke.value(argument);
    if (call.isFinal()) {
      invoke.extra(Event.FINAL, true);
    }
    if (isPartOfNode) {
      recorder.invoked(node, line, invoke, call.time());
    } else {
      recorder.add(invoke, call.time());
    }
  }

  private long request(Deployment.Call call, Consumer<Completion> done) {
    ObjectNode body = MaelstromCalls.request(wire, call.invocation()).put("msg_id", ++lastMsgId);
    open =
        new OpenRequest(
            call,
            done,
            lastMsgId,
            cluster.write(node, new NodeMessage(id, ExecNode.name(node), body)));
    return open.line();
  }

  /** Takes a message that a node, which need not be its own, addressed to it. */
  void receive(int from, NodeMessage answer, CallTally tally) {
    OpenRequest request = open;
    Long inReplyTo = answer.integer("in_reply_to");
    if (inReplyTo == null && isPartOfNode) {
      throw new BadOutputException("answered a client with no integer as \"in_reply_to\"", answer);
    }
    if (request == null || inReplyTo == null || inReplyTo != request.msgId()) {
      // It answers a call that was given up, or repeats an answer.
      return;
    }
    Invocation call = request.call().invocation();
    Completion end = MaelstromCalls.completion(wire, call, answer);
    recorder.answered(from, answer, from == node ? request.line() : 0);
    long code = MaelstromCalls.errorCode(answer);
    if (code == MaelstromCalls.TEMPORARILY_UNAVAILABLE && request.call().holds()) {
      // Others wait for what it holds, so it keeps trying to give that up.
      timer.at(
          timer.now() + LiveClients.RETRY_NANOS,
          () -> {
            if (request.equals(open)) {
              request(request.call(), request.done());
            }
          });
      return;
    }
    if (code == MaelstromCalls.NOT_SUPPORTED && wire.isOptional(call)) {
      tally.waive(call);
    }
    try {
      request.done().accept(end);
    } catch (IllegalArgumentException e) {
      throw new BadOutputException("gave a wrong answer, as " + e.getMessage(), answer);
    }
  }

  /** Records the end of its call, and ignores later answers to it. */
  void ended(Invocation call, Completion end, long time) {
    open = null;
    if (end.lease() != null) {
      recorder.compareInRealTime();
    }
    Event.Builder event = event(end.outcome(), call).value(end.result());
    if (end.error() != null) {
      event.extra(Event.ERROR, end.error());
    } else {
      event.token(end.token()).lease(end.lease());
    }
    if (isPartOfNode) {
      recorder.completed(node, event, time);
    } else {
      recorder.add(event, time);
    }
  }

  /** Its node is being killed, with this call open or none. */
  void onCrash(Deployment.@Nullable Call call) {
    open = null;
    if (call != null && !isPartOfNode) {
      ended(call.invocation(), Completion.info("its node crashed"), timer.now());
    }
  }

  private Event.Builder event(EventType type, Invocation call) {
    String name = ExecNode.name(node);
    return (isPartOfNode ? Event.of(name, type) : Event.of(id, type).extra(Event.NODE, name))
        .f(call.name())
        .key(call.key());
  }
}

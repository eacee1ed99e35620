package dev.beforehand.faults.exec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.faults.exec.MessageRouter.Packet;
import dev.beforehand.faults.live.RunTimer;
import dev.beforehand.faults.live.TempFolder;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a run: it starts them, sends them init and any topology, writes to them and kills
 * them. It is used under the run's lock, but any thread may close it.
 */
final class ExecCluster implements AutoCloseable {
  /** The client that sends init and topology. */
  static final String INIT_CLIENT = "c0";

  private static final long FREE_LINES = 100_000;
  private static final long LINES_PER_SECOND = 20_000;
  private static final long MAX_UNREAD_BYTES = 128 << 20;

  /** A node that is running, with what is known of it since it started. */
  private static final class LiveNode {
    final ExecNode program;
    final long started;
    // What other nodes sent while it had printed nothing since init or topology. Libraries may
    // handle it ahead of those.
    final List<Packet> early = new ArrayList<>();
    boolean holdsEarly = true;
    boolean awaitsTopology;
    long lines;
    long silentNanos;
    int pauses;
    boolean ready;

    LiveNode(ExecNode program, long started) {
      this.program = program;
      this.started = started;
    }
  }

  private final ExecSettings settings;
  private final RunTimer timer;
  private final ExecRecorder recorder;
  private final Executor serial;
  private final ExecNode.Listener listener;
  private final List<String> names;
  private final List<StderrTail> stderr;
  private final TempFolder folders = new TempFolder("beforehand-nodes-");
  private final Map<Integer, LiveNode> live = new ConcurrentHashMap<>();
  private long lastId;
  private boolean closed;

  ExecCluster(
      ExecSettings settings,
      RunTimer timer,
      ExecRecorder recorder,
      Executor serial,
      ExecNode.Listener listener) {
    this.settings = settings;
    this.timer = timer;
    this.recorder = recorder;
    this.serial = serial;
    this.listener = listener;
    this.names = IntStream.range(0, settings.nodes()).mapToObj(ExecNode::name).toList();
    this.stderr = Stream.generate(StderrTail::new).limit(settings.nodes()).toList();
  }

  /** The number of the node with this id, or -1. */
  int indexOf(String id) {
    return names.indexOf(id);
  }

  synchronized void start(int node) {
    if (closed) {
      throw new CancellationException("the run was stopped");
    }
    ExecNode program =
        new ExecNode(
            node,
            settings.command(),
            folders.child(ExecNode.name(node)),
            stderr.get(node),
            serial,
            listener);
    live.put(node, new LiveNode(program, timer.now()));
    program.listen();
    write(
        node,
        new NodeMessage(
            INIT_CLIENT,
            names.get(node),
            NodeMessage.body("init")
                .put("msg_id", 1)
                .put("node_id", names.get(node))
                .set("node_ids", NodeMessage.JSON.valueToTree(names))));
  }

  /**
   * Counts a line that a node printed.
   *
   * @throws BadOutputException if it prints too many
   */
  void heard(int node, NodeMessage message) {
    LiveNode from = live.get(node);
    if (from == null) {
      return;
    }
    long age = timer.now() - from.started;
    if (++from.lines > FREE_LINES + age / Durations.SECOND * LINES_PER_SECOND) {
      throw new BadOutputException(
          "floods its output, with %s lines in %s. The last"
              .formatted(TextFormat.number(from.lines), Durations.format(age)),
          message);
    }
    boolean topologyIsNext =
        usesTopology() && !from.awaitsTopology && !from.ready && message.dest().equals(INIT_CLIENT);
    from.holdsEarly = topologyIsNext;
    if (!topologyIsNext) {
      from.early.forEach(this::deliver);
      from.early.clear();
    }
  }

  private boolean usesTopology() {
    return settings.workload().wire().usesTopology();
  }

  /** Takes a node's message to {@link #INIT_CLIENT}, and tells whether it has now become ready. */
  boolean initialized(int node, NodeMessage answer) {
    LiveNode from = live.get(node);
    if (from == null || from.ready) {
      return false;
    }
    Long inReplyTo = answer.integer("in_reply_to");
    if (from.awaitsTopology) {
      if (Long.valueOf(1).equals(inReplyTo)) {
        // Some libraries answer init once themselves, and once in the user's handler.
        return false;
      }
      if (!answer.type().equals("topology_ok")
          && MaelstromCalls.errorCode(answer) != MaelstromCalls.NOT_SUPPORTED) {
        throw new BadOutputException(
            "answered topology with neither topology_ok nor error 10", answer);
      }
    } else if (!answer.type().equals("init_ok") || !Long.valueOf(1).equals(inReplyTo)) {
      throw new BadOutputException(
          "answered init with something other than init_ok and its \"in_reply_to\"", answer);
    } else {
      recorder.initialized(node, answer);
      from.program.group().noteDescendants();
    }
    from.awaitsTopology = !from.awaitsTopology && usesTopology();
    from.ready = !from.awaitsTopology;
    if (from.awaitsTopology) {
      JsonNode neighbours =
          NodeMessage.JSON.valueToTree(settings.topology().neighbours(names.size()));
      write(
          node,
          new NodeMessage(
              INIT_CLIENT,
              names.get(node),
              NodeMessage.body("topology").put("msg_id", 2).set("topology", neighbours)));
    }
    return from.ready;
  }

  /** Writes a message from a client or a service to a node, and returns the number of its line. */
  long write(int node, NodeMessage message) {
    LiveNode to = live.get(node);
    if (to == null) {
      return 0;
    }
    to.program.write(line(message));
    return recorder.lineWritten(node);
  }

  String line(NodeMessage message) {
    return message.line(++lastId);
  }

  /** Writes another node's message to a node. One that is down loses it. */
  void deliver(Packet packet) {
    LiveNode to = live.get(packet.to());
    if (to != null && to.holdsEarly) {
      to.early.add(packet);
    } else if (to != null) {
      to.program.write(packet.line());
      recorder.delivered(packet, timer.now());
    }
  }

  /** Lets this much time pass, and reports a node that has kept the run waiting for too long. */
  void checkNodes(long nanos) {
    long limit = 2 * settings.patience().toNanos();
    for (LiveNode node : live.values()) {
      node.silentNanos += node.pauses == 0 ? nanos : 0;
      if (!node.ready && node.silentNanos > limit) {
        listener.onFailure(
            node.program,
            "did not answer %s within %s (a node must end each line, and flush it)%s"
                .formatted(
                    node.awaitsTopology ? "topology" : "init",
                    Durations.format(limit),
                    stderr.get(node.program.index).quote()));
      } else if (node.program.unwrittenBytes() > MAX_UNREAD_BYTES) {
        listener.onFailure(
            node.program,
            "has left more than " + (MAX_UNREAD_BYTES >> 20) + " MiB of its input unread");
      }
    }
  }

  boolean isUp(int node) {
    return live.containsKey(node);
  }

  /** Tells whether the node that is running now has not been killed since. */
  BooleanSupplier survives(int node) {
    LiveNode running = live.get(node);
    return () -> running != null && running.equals(live.get(node));
  }

  boolean allReady() {
    return live.values().stream().allMatch(node -> node.ready);
  }

  /** Stops a node, and returns what lets it go on, or null if it is down. Pauses may overlap. */
  @Nullable Runnable pause(int node) {
    LiveNode target = live.get(node);
    if (target == null) {
      return null;
    }
    target.pauses++;
    target.program.group().pause();
    return () -> {
      if (--target.pauses == 0 && target.equals(live.get(node))) {
        target.program.group().resume();
      }
    };
  }

  synchronized void kill(int node) {
    LiveNode target = live.remove(node);
    if (target != null) {
      target.program.kill();
    }
  }

  /** The end of each node's standard error, by its id. */
  Map<String, byte[]> stderr() {
    Map<String, byte[]> tails = new LinkedHashMap<>();
    for (int node = 0; node < names.size(); node++) {
      tails.put(names.get(node), stderr.get(node).bytes());
    }
    return tails;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      List.copyOf(live.keySet()).forEach(this::kill);
      folders.delete();
    }
  }
}

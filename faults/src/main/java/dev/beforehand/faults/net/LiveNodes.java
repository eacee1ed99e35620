package dev.beforehand.faults.net;

import dev.beforehand.faults.net.wire.NodeCommand;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The processes of a real run that are up, with what their journals say is still pending. */
final class LiveNodes {
  private final Map<Integer, NodeIncarnation> up = new TreeMap<>();

  Collection<NodeIncarnation> all() {
    return up.values();
  }

  @Nullable NodeIncarnation of(int process) {
    return up.get(process);
  }

  void add(NodeIncarnation node) {
    up.put(node.process, node);
  }

  boolean remove(NodeIncarnation node) {
    return up.remove(node.process, node);
  }

  void sendToAll(NodeCommand command) {
    all().forEach(node -> node.send(command));
  }

  /** Whether any link, given by its sender and receiver, passes the test. */
  boolean anyLink(BiPredicate<NodeIncarnation, NodeIncarnation> test) {
    return all().stream().anyMatch(from -> all().stream().anyMatch(to -> test.test(from, to)));
  }

  /** Whether the process has a step coming. */
  boolean isBusy(NodeIncarnation node) {
    return node.hasPendingCommand()
        || node.counters.timers() > 0
        || node.counters.held() > 0
        || all().stream().anyMatch(from -> from.inFlightTo(node) != 0);
  }

  /**
   * Whether no process can take another step. The journals are read at different speeds, yet this
   * is exact: links are FIFO, so equal counts on each mean that every message sent has arrived, and
   * the first step beyond the journals would have had no cause.
   */
  boolean isQuiescent() {
    return all().stream().noneMatch(this::isBusy);
  }
}

package dev.beforehand.faults.net;

import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.impl.step.StepFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the coordinator knows of one incarnation of a process: the time from its start or restart to
 * its next crash.
 */
final class NodeIncarnation {
  final int process;
  final int id;
  final NodeConnection connection;
  JournalEntry.NodeCounters counters;
  long lastTime;
  int pauses;

  /** When the coordinator began to kill it. */
  volatile @Nullable Long killedAt;

  /** A client's call that became due while the outcome of the last one was pending. */
  @Nullable Runnable deferredCall;

  private long commands;
  private long lastCall;
  private long lastCallDue;

  NodeIncarnation(int process, int id, NodeConnection connection, int nodes) {
    this.process = process;
    this.id = id;
    this.connection = connection;
    this.counters = JournalEntry.NodeCounters.zero(nodes);
  }

  void send(NodeCommand command) {
    commands++;
    connection.send(command);
  }

  /** Sends a command whose outcome decides what the client may do next. */
  void sendCall(NodeCommand command, long due) {
    send(command);
    lastCall = commands;
    lastCallDue = due;
  }

  /** The messages on a link. Below 0 while the receiver's journal is ahead of the sender's. */
  long inFlightTo(NodeIncarnation to) {
    return counters.sent().get(to.process) - to.counters.arrived().get(process);
  }

  boolean hasBegun() {
    return counters.commands() > 0;
  }

  boolean hasPendingCommand() {
    return counters.commands() < commands;
  }

  boolean hasPendingCall() {
    return counters.commands() < lastCall;
  }

  /** Whether the machine, and no fault, has kept it from a start or call that was due by then. */
  boolean isBehind(long time) {
    return hasPendingCall() && lastCallDue <= time && pauses == 0 && killedAt == null;
  }

  String name() {
    return StepFunction.name(process);
  }
}

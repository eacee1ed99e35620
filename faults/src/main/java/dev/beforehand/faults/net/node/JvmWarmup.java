package dev.beforehand.faults.net.node;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.net.wire.RunClock;
import dev.beforehand.faults.net.wire.WireCodec;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.ProtocolException;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * Runs a few steps of the protocol in a new node JVM, so that class loading does not delay its
 * first run.
 */
final class JvmWarmup {
  private static final int MAX_STEPS = 40;

  private record PendingInput(int process, Input input) {}

  private JvmWarmup() {}

  /** Returns the journal entries of those steps. Decoding them warms the coordinator up too. */
  static List<byte[]> run(StepFunction function, WireCodec codec) {
    Scenario scenario = new ScenarioGenerator(2, 1, Set.of(FaultKind.LOSS), 1).generate(1);
    List<NodeCommand.Peer> peers = List.of(new NodeCommand.Peer(1, 1, new HostPort("", 0)));
    for (NodeCommand command :
        List.of(
            new NodeCommand.StartProcess(
                0, 0, scenario, new RunClock(0, 1), true, peers, List.of(), 0),
            new NodeCommand.ClientInput(new Input.SendAppMessage(0), 0),
            new NodeCommand.ClientInput(Input.Simple.REQUEST, 0),
            NodeCommand.Control.PING)) {
      codec.roundTrip(NodeCommand.class, command);
    }
    List<byte[]> entries = new ArrayList<>();
    try {
      runSteps(function.withNodes(2), codec, entries);
    } catch (ProtocolException | InputException e) {
      // A run will meet this too, and report it with its history.
    }
    return entries;
  }

  private static void runSteps(StepFunction function, WireCodec codec, List<byte[]> entries) {
    ProcessState[] states = {ProcessState.UNSTARTED, ProcessState.UNSTARTED};
    Deque<PendingInput> pending = new ArrayDeque<>();
    pending.add(new PendingInput(0, Input.Simple.START));
    pending.add(new PendingInput(1, Input.Simple.START));
    pending.add(new PendingInput(1, Input.Simple.REQUEST));
    while (!pending.isEmpty() && entries.size() < MAX_STEPS) {
      PendingInput next = pending.remove();
      int self = next.process();
      if (!next.input().isEnabledIn(states[self])) {
        continue;
      }
      Step step = function.step(self, states[self], next.input(), ActiveFaults.EPOCH_NANOS);
      states[self] = step.next();
      for (Effect effect : step.effects()) {
        if (effect instanceof Effect.Send send) {
          codec.requireSendable(send.message());
          MessageEnvelope envelope =
              new MessageEnvelope("", new Input.Deliver(self, send.message(), send.stamp()), 0);
          Input delivery = codec.roundTrip(MessageEnvelope.class, envelope).delivery();
          pending.add(new PendingInput(send.reaches(self, self) ? self : 1 - self, delivery));
        } else if (effect instanceof Effect.Ok) {
          pending.add(new PendingInput(self, Input.Simple.RELEASE));
        }
      }
      var cause = new JournalEntry.StepCause(next.input(), 0, List.of());
      String state = function.describe(step.next());
      var taken = new JournalEntry.TakenStep(cause, step.effects(), null, state, null);
      var entry = new JournalEntry(0, taken, List.of(), null, JournalEntry.NodeCounters.zero(2));
      entries.add(codec.encode(JournalEntry.class, entry));
    }
  }
}

package dev.beforehand.faults.net;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.Scenarios;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Input;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProtocolException;
import dev.beforehand.impl.Step;
import dev.beforehand.impl.StepFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Warms a new JVM up, so that loading classes does not hold up its first run. */
final class Rehearsal {
  private static final int MAX_STEPS = 40;

  private record Turn(int process, Input input) {}

  private Rehearsal() {}

  /** Plays a few steps in memory, and returns their entries, which warm the harness up too. */
  static List<byte[]> of(StepFunction function, Codec codec) {
    Scenario scenario = new Scenarios(2, 1, Set.of(FaultKind.LOSS), 1).generate(1);
    List<Order.Peer> peers = List.of(new Order.Peer(1, 1, new Address("", 0)));
    for (Order order :
        List.of(
            new Order.Begin(0, 0, scenario, new Pace(0, 1), true, peers, List.of(), 0),
            new Order.Give(new Input.Tell(0), 0),
            new Order.Give(Input.Simple.REQUEST, 0),
            Order.Simple.PING)) {
      codec.decode(Order.class, codec.encode(Order.class, order));
    }
    List<byte[]> entries = new ArrayList<>();
    try {
      play(function.withNodes(2), codec, entries);
    } catch (ProtocolException | InputException e) {
      // A run will meet this too, and report it with its history.
    }
    return entries;
  }

  private static void play(StepFunction function, Codec codec, List<byte[]> entries) {
    ProcessState[] states = {ProcessState.UNSTARTED, ProcessState.UNSTARTED};
    Deque<Turn> turns = new ArrayDeque<>();
    turns.add(new Turn(0, Input.Simple.START));
    turns.add(new Turn(1, Input.Simple.START));
    turns.add(new Turn(1, Input.Simple.REQUEST));
    while (!turns.isEmpty() && entries.size() < MAX_STEPS) {
      Turn turn = turns.remove();
      int self = turn.process();
      if (!states[self].accepts(turn.input())) {
        continue;
      }
      Step step = function.step(self, states[self], turn.input(), Player.EPOCH_NANOS);
      states[self] = step.next();
      for (Effect effect : step.effects()) {
        if (effect instanceof Effect.Send send) {
          codec.requireSendable(send.message());
          Letter letter = new Letter("", new Input.Deliver(self, send.message(), send.stamp()), 0);
          Input delivery =
              codec.decode(Letter.class, codec.encode(Letter.class, letter)).delivery();
          turns.add(new Turn(send.reaches(self, self) ? self : 1 - self, delivery));
        } else if (effect instanceof Effect.Ok) {
          turns.add(new Turn(self, Input.Simple.RELEASE));
        }
      }
      Entry.Taken taken =
          new Entry.Taken(
              new Entry.Cause(turn.input(), 0),
              step.effects(),
              null,
              function.describe(step.next()),
              null);
      entries.add(
          codec.encode(Entry.class, new Entry(0, taken, List.of(), null, Entry.Tally.zero(2))));
    }
  }
}

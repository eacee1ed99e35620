package dev.beforehand.faults.net.node;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.net.wire.RunClock;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.faults.run.PhysicalStart;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.ProtocolException;
import dev.beforehand.impl.step.RandomSource;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs one incarnation of one process inside a node. It takes the protocol's steps, keeps its
 * timers, and applies the faults that act on whole messages or on the clock: loss, reorder,
 * duplicate and skew. It is used on its node's event loop.
 */
final class ProtocolHost {

  private final NodeServer node;
  private final NodeCommand.StartProcess start;
  private final int self;
  private final RunClock clock;
  private final StepFunction function;
  private final SplittableRandom random;
  private final PeerLinks links;
  private final ActiveFaults activeFaults;
  private final long startNanos;
  private final Map<String, Runnable> timers = new HashMap<>();
  private final List<AppliedFault> faults = new ArrayList<>();
  private final List<MessageEnvelope> lagging = new ArrayList<>();
  private ProcessState state = ProcessState.UNSTARTED;
  private @Nullable String refusal;
  private long commands;
  private long sent;
  private long physicalTime;
  private long late;
  private int copies;
  private boolean timersStopped;
  private boolean stopped;

  ProtocolHost(NodeServer node, NodeCommand.StartProcess start) {
    Scenario scenario = start.scenario();
    this.node = node;
    this.start = start;
    this.self = start.self();
    this.clock = start.clock();
    this.sent = start.sent();
    this.function = node.function.withNodes(scenario.nodes());
    // After a restart the process must not draw the same numbers again.
    this.random =
        new SplittableRandom(
            scenario.seed() + scenario.nodes() * (1L + start.earlierSteps().size()) + 1 + self);
    this.startNanos = PhysicalStart.of(function, scenario);
    this.links = new PeerLinks(node, start, this::arrive);
    this.activeFaults =
        new ActiveFaults(
            scenario.plan(),
            new SplittableRandom(scenario.seed() + 1 + self),
            skew -> faults.add(skew.applied(skew.startNanos(), skew.endNanos())));
  }

  void execute(NodeCommand command) {
    commands++;
    if (command instanceof NodeCommand.StartProcess) {
      start.peers().forEach(links::add);
      step(start.earlierSteps().isEmpty() ? Input.Simple.START : restoreState(), null);
    } else if (command instanceof NodeCommand.ClientInput call
        && !stopped
        && call.input().isEnabledIn(state)) {
      measureLateness(call.due(), self);
      step(call.input(), null);
    } else {
      if (command instanceof NodeCommand.AddPeer added) {
        links.add(added.peer());
      } else if (command instanceof NodeCommand.RemovePeer gone) {
        links.remove(gone.process());
      } else if (command == NodeCommand.Control.STOP_TIMERS) {
        stopTimers();
      } else if (command == NodeCommand.Control.END) {
        stopped = true;
        stopTimers();
        links.removeAll();
      }
      journal(clock.now(), null);
    }
  }

  /** Handlers are deterministic, so the same causes give the state at the crash. */
  private Input restoreState() {
    for (JournalEntry.StepCause cause : start.earlierSteps()) {
      state =
          function
              .step(self, state, cause.input(), cause.now(), RandomSource.replaying(cause.draws()))
              .next();
    }
    return Input.Simple.RESTART;
  }

  private void stopTimers() {
    timersStopped = true;
    timers.values().forEach(Runnable::run);
    timers.clear();
  }

  private void arrive(MessageEnvelope envelope) {
    if (stopped) {
      return;
    }
    int from = envelope.delivery().from();
    long now = clock.now();
    measureLateness(envelope.sentAt() + start.scenario().latency().maxNanos(), from);
    if (activeFaults.lag(FaultKind.LOSS, from, self, envelope.sentAt()) >= 0) {
      faults.add(envelope.lost(self, now));
      journal(now, null);
      return;
    }
    long lag = activeFaults.lag(FaultKind.REORDER, from, self, envelope.sentAt());
    lagging.add(envelope);
    if (lag < 0) {
      deliver(envelope);
    } else {
      later(now + lag, () -> deliver(envelope));
    }
  }

  private void deliver(MessageEnvelope envelope) {
    int from = envelope.delivery().from();
    long now = clock.now();
    MessageEnvelope first =
        lagging.stream().filter(any -> any.delivery().from() == from).findFirst().orElseThrow();
    lagging.removeIf(any -> any.id().equals(envelope.id()));
    if (!first.id().equals(envelope.id())) {
      faults.add(envelope.overtook(first, self, now));
    }
    long lag = activeFaults.lag(FaultKind.DUPLICATE, from, self, now);
    if (lag >= 0) {
      copies++;
      later(now + lag, () -> deliverAgain(envelope));
    }
    step(envelope.delivery(), envelope.id());
  }

  private void deliverAgain(MessageEnvelope envelope) {
    copies--;
    faults.add(envelope.duplicated(self, clock.now()));
    step(envelope.delivery(), envelope.id());
  }

  private void step(Input input, @Nullable String received) {
    long time = clock.now();
    physicalTime = Math.max(physicalTime, time);
    long now = startNanos + physicalTime + activeFaults.skew(self, time);
    try {
      Step step = function.step(self, state, input, now, random::nextInt);
      JournalEntry.StepCause cause = new JournalEntry.StepCause(input, now, step.draws());
      state = step.next();
      physicalTime += step.effects().size();
      List<Runnable> departures = prepare(step.effects(), time);
      String described = start.recordsStates() ? function.describe(state) : null;
      journal(time, new JournalEntry.TakenStep(cause, step.effects(), received, described, null));
      departures.forEach(Runnable::run);
    } catch (ProtocolException e) {
      stopped = true;
      JournalEntry.StepCause cause = new JournalEntry.StepCause(input, now, List.of());
      journal(time, new JournalEntry.TakenStep(cause, e.effects(), received, null, e.getMessage()));
    } catch (InputException e) {
      stopped = true;
      refusal = e.getMessage();
      journal(time, null);
    }
  }

  /** Sets the timers, and returns what sends the messages once they are in the journal. */
  private List<Runnable> prepare(List<Effect> effects, long time) {
    List<Runnable> departures = new ArrayList<>();
    for (Effect effect : effects) {
      if (effect instanceof Effect.Send send) {
        node.codec.requireSendable(send.message());
        Input.Deliver delivery = new Input.Deliver(self, send.message(), send.stamp());
        departures.add(
            links.prepareSend(
                send, new MessageEnvelope(JournalEntry.messageId(self, ++sent), delivery, time)));
      } else if (effect instanceof Effect.SetTimer timer && !timersStopped) {
        long due = activeFaults.timerDue(self, time, timer.delayNanos());
        cancel(timer.name());
        timers.put(timer.name(), later(due, () -> fireTimer(timer.name(), time, due)));
      } else if (effect instanceof Effect.CancelTimer timer) {
        cancel(timer.name());
      }
    }
    return departures;
  }

  private void fireTimer(String timer, long since, long due) {
    activeFaults.timerDrifted(self, since, due);
    timers.remove(timer);
    measureLateness(due, self);
    step(new Input.Timer(timer), null);
  }

  private void cancel(String timer) {
    Optional.ofNullable(timers.remove(timer)).ifPresent(Runnable::run);
  }

  private Runnable later(long time, Runnable task) {
    return node.loop.at(
        clock.nanoTimeOf(time),
        () -> {
          if (!stopped) {
            task.run();
          }
        });
  }

  /** Notes how late an input from this sender is, unless a planned fault may have delayed it. */
  private void measureLateness(long due, int from) {
    long by = clock.now() - due;
    if (by > late && start.scenario().plan().stream().noneMatch(fault -> mayDelay(fault, from))) {
      late = by;
    }
  }

  private boolean mayDelay(Fault fault, int from) {
    return switch (fault.kind()) {
      case PAUSE -> fault.process() == self || fault.process() == from;
      case DELAY, PARTITION, BANDWIDTH, RESET -> fault.covers(from, self);
      default -> false;
    };
  }

  private void journal(long time, JournalEntry.@Nullable TakenStep step) {
    JournalEntry.NodeCounters counters =
        new JournalEntry.NodeCounters(
            commands, links.sent(), links.arrived(), lagging.size() + copies, timers.size(), late);
    node.journal(new JournalEntry(time, step, List.copyOf(faults), refusal, counters));
    faults.clear();
  }
}

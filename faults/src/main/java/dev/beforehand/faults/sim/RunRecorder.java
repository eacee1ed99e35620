package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.run.EventFactory;
import dev.beforehand.faults.run.RunCounts;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.StampFields;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.StepFunction;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the history of one simulated run, as much of it as the mode asks for. */
final class RunRecorder {

  /**
   * What is known of a process's latest crash.
   *
   * @param record its place among the faults
   * @param undone the first output that it cut off, if it fell within a step
   * @param lost the messages that it lost
   */
  private record Crash(int record, @Nullable String undone, List<String> lost) {}

  private final SimulationMode mode;
  private final EventFactory eventFactory;
  private final HistoryBuilder history;
  private final List<History.PlacedFault> faults = new ArrayList<>();
  private final @Nullable Crash[] crashes;
  private final Object2IntOpenHashMap<String> sends = new Object2IntOpenHashMap<>(8);
  private int events;

  RunRecorder(int nodes, Header header, SimulationMode mode) {
    this.mode = mode;
    this.eventFactory = new EventFactory(nodes);
    this.history =
        mode == SimulationMode.DRY ? History.builder() : History.builder().header(header);
    this.crashes = new Crash[nodes];
  }

  /** A report needs this to put the readings of clocks on the scale of its steps. */
  void clocksStartAt(long nanos) {
    if (mode == SimulationMode.WITH_STATES && nanos != StampFields.USUAL_CLOCK_START_NANOS) {
      history.header(Header.NONE.with(StampFields.CLOCK_START, nanos));
    }
  }

  /**
   * Records an effect that is an event.
   *
   * @param message what it sends or receives, if anything
   * @param state the process's state, if that is to be shown here
   */
  void event(
      int process,
      Effect effect,
      long time,
      @Nullable SentMessage message,
      @Nullable String state) {
    events++;
    if (mode == SimulationMode.DRY) {
      return;
    }
    if (message != null && effect instanceof Effect.Send) {
      sends.addTo(message.label(), 1);
    }
    if (message == null || mode != SimulationMode.WITHOUT_MESSAGES) {
      Event.Builder event = eventFactory.event(process, effect, time).time(time);
      eventFactory.addState(event, process, state);
      eventFactory.addLog(event, process);
      history.addSimulated(event.build(), message == null ? -1 : message.number());
    }
  }

  /** Keeps what a node has logged for its next event. Returns whether there is anything. */
  boolean keepLog(int process, List<String> lines) {
    return eventFactory.keepLog(process, lines);
  }

  void fault(AppliedFault fault) {
    faults.add(new History.PlacedFault(fault, history.size()));
  }

  /** Replaces the record of a fault that was made before its end was known. */
  @SuppressWarnings("ReferenceEquality")
  void amend(AppliedFault recorded, AppliedFault amended) {
    int place = faults.size() - 1;
    while (faults.get(place).fault() != recorded) {
      place--;
    }
    faults.set(place, new History.PlacedFault(amended, faults.get(place).position()));
  }

  void crash(int process, long time, @Nullable String undone) {
    crashes[process] = new Crash(faults.size(), undone, new ArrayList<>());
    fault(EventFactory.crashed(process, time, null, undone, List.of()));
  }

  /** Adds a message, which is older than those added so far, to what a process's crash lost. */
  void lostInCrash(int from, int to, SentMessage message) {
    requireNonNull(crashes[from]).lost().add(0, message.label() + " to " + StepFunction.name(to));
    amendCrash(from, null);
  }

  void restart(int process, long time) {
    amendCrash(process, time);
  }

  private void amendCrash(int process, @Nullable Long back) {
    Crash crash = requireNonNull(crashes[process]);
    History.PlacedFault placed = faults.get(crash.record());
    AppliedFault amended =
        EventFactory.crashed(
            process, requireNonNull(placed.fault().time()), back, crash.undone(), crash.lost());
    faults.set(crash.record(), new History.PlacedFault(amended, placed.position()));
  }

  int faultCount() {
    return faults.size();
  }

  /** How many events the history has so far. */
  int recordedEvents() {
    return history.size();
  }

  RunCounts counts(SimulatedTimers timers) {
    return new RunCounts(events, sends, timers.counts());
  }

  History finish(Ending ending) {
    if (!sends.isEmpty() && mode == SimulationMode.WITHOUT_MESSAGES) {
      history.omitMessages();
    }
    faults.forEach(placed -> history.fault(placed.fault(), placed.position()));
    return history.end(ending).build();
  }
}

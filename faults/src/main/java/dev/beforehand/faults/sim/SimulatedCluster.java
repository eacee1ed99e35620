package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.faults.run.EventFactory;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.nodes.NodeState;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.ProtocolException;
import dev.beforehand.impl.step.RandomSource;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.impl.step.StepOutputs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The processes and links of one simulated run. It makes the moves that it is given, and records
 * them and their events. It never chooses a move itself.
 */
final class SimulatedCluster {

  // Guards and the recording of states cost far more than a step, so a very long run goes on
  // without them.
  private static final int MAX_GUARDED_MOVES = 5_000;
  // A state may have a vector stamp of each process, so their cost grows with the square of those.
  private static final int MAX_GUARDED_WORK = 1_000_000;

  /** Is told of the effects that a scheduler must act on. */
  interface EffectListener {

    default void onSend(int from, int to, SentMessage message) {}

    /** A timer has been set. */
    default void onTimerSet(int process, Effect.SetTimer effect, SimulatedTimers.Timer timer) {}

    /** Any effect that is neither a send nor about a timer. */
    default void onEffect(int process, Effect effect) {}

    /**
     * After how many of a step's outputs, of which there are two or more, a mutable node crashes; 0
     * if it does not. The scheduler's next move must then be that crash.
     */
    default int outputsBeforeCrash(int process, Step step, int outputs) {
      return 0;
    }
  }

  /** A step that ends after so many outputs, in a crash that is yet to be made. */
  private record CutStep(int outputs, String undone) {}

  private final StepFunction function;

  private final SimulationMode mode;
  private final EffectListener listener;
  private final HandlerHeartbeat<Function<Duration, Run>> heartbeat =
      HandlerHeartbeat.ofSimulator();
  private final Function<Duration, Run> onStuck = this::abandon;
  private final RunRecorder recorder;
  private final ProcessState[] processes;
  private final @Nullable SimulatedLink[] links;
  private final SimulatedTimers timers;
  private final List<Move> moves = new ArrayList<>();

  private final List<TracedStep> trace = new ArrayList<>();
  private @Nullable CutStep cut;

  // The source of fresh random numbers. Without one, they come from the moves.
  private @Nullable RandomSource random;
  private final RandomSource notingDraws = this::draw;
  private final List<Integer> firstDraws = new ArrayList<>();
  private RandomSource drawing = RandomSource.replaying(List.of());
  private List<Integer> moveDraws = List.of();
  private boolean exactClocks;
  private long startNanos = ActiveFaults.EPOCH_NANOS;
  private boolean readsClock;
  private long time;
  private long physicalTime;
  private int messages;
  private int inFlight;
  private boolean restsOnTime;
  private @Nullable String error;
  private Input lastInput = Input.Simple.START;
  private int lastProcess;

  SimulatedCluster(
      StepFunction function, Header header, SimulationMode mode, EffectListener listener) {
    int nodes = function.nodes();
    this.function = function;

    this.mode = mode;
    this.listener = listener;
    this.recorder = new RunRecorder(nodes, header, mode);
    this.processes = new ProcessState[nodes];
    this.links = new SimulatedLink[nodes * nodes];
    this.timers = new SimulatedTimers(nodes);

    this.restsOnTime = function.traits().isTimed();
    Arrays.fill(processes, ProcessState.UNSTARTED);
  }

  /** See {@link Schedule#startNanos}. */
  void startClocksAt(long nanos) {
    startNanos = nanos;
    recorder.clocksStartAt(nanos);
  }

  /** See {@link Schedule#exactClocks}. */
  void useExactClocks() {
    exactClocks = true;
  }

  /** Starts a new run, whose handlers draw from this source. */
  void start(RandomSource source) {
    random = source;
    startWith(source);
  }

  /** Starts a replay, in which each step gets the random numbers of its move. */
  void startAgain(List<Integer> draws) {
    startWith(RandomSource.replaying(draws));
  }

  private void startWith(RandomSource source) {
    for (int process = 0; process < processes.length && error == null; process++) {
      step(process, Input.Simple.START, 0, source, null);
    }
  }

  /** Whether the move can be made now. */
  boolean allows(Move move) {
    int process = move.process();
    if (error != null
        || (move.time() < time && cut == null)
        || Math.max(process, move.peer()) >= processes.length) {
      return false;
    }
    return switch (move.kind()) {
      case DELIVER, LOSE -> move.position() < link(move.peer(), process).inFlight.size();
      case DUPLICATE ->
          move.position() < link(move.peer(), process).delivered.size()
              && phase(process) != Phase.DOWN;
      case LOSE_IN_CRASH ->
          phase(move.peer()) == Phase.DOWN && !link(move.peer(), process).inFlight.isEmpty();
      case TIMER -> dueAt(process, move.timer()) - move.early() <= move.time();
      case NOTE -> true;
      case REQUEST, RELEASE ->
          phase(process) == (move.kind() == Move.Kind.REQUEST ? Phase.IDLE : Phase.HOLDING)
              && move.position() < processes[process].client().next().size();
      case FINAL_CALL ->
          phase(process) == Phase.IDLE
              && move.position()
                  < processes[process].client().finalCalls(function.traits().workload()).size();
      default -> move.input().isEnabledIn(processes[process]);
    };
  }

  /** Makes a move that this {@link #allows}. */
  void make(Move move) {
    moves.add(move);
    moveDraws = List.of();
    time = cut == null ? move.time() : time;
    int process = move.process();
    switch (move.kind()) {
      case DELIVER -> deliver(move);
      case LOSE -> recorder.fault(take(move).envelope().lost(process, time));
      case LOSE_IN_CRASH -> loseInCrash(move.peer(), process);
      case DUPLICATE -> {
        List<SentMessage> delivered = link(move.peer(), process).delivered;
        SentMessage copy = delivered.get(delivered.size() - 1 - move.position());
        recorder.fault(copy.envelope().duplicated(process, time));
        step(move, copy.delivery(), copy);
      }
      case NOTE -> recorder.fault(requireNonNull(move.note()));
      default -> {
        prepare(move);
        step(move, move.input(), null);
      }
    }
  }

  private void prepare(Move move) {
    int process = move.process();
    switch (move.kind()) {
      case TIMER -> timers.fire(process, requireNonNull(move.timer()));
      case CRASH -> {
        timers.cancelAll(process);
        recorder.crash(process, time, cut == null ? null : cut.undone());
        // A crash whose step is no longer there is an ordinary one.
        moves.set(
            moves.size() - 1,
            Move.between(Move.Kind.CRASH, process, 0, cut == null ? 0 : cut.outputs()).at(time));
        cut = null;
      }
      case RESTART -> recorder.restart(process, time);
      default -> {}
    }
  }

  /** The step as far as the scheduler lets it get. */
  private Step cutShort(int process, Step whole, StepOutputs outputs) {
    int kept =
        cut != null || outputs.size() < 2
            ? 0
            : listener.outputsBeforeCrash(process, whole, outputs.size());
    if (kept < 1 || kept >= outputs.size()) {
      return whole;
    }
    cut = new CutStep(kept, outputs.describe(whole, kept));
    return outputs.cutBefore(whole, kept);
  }

  private void loseInCrash(int from, int to) {
    inFlight--;
    recorder.lostInCrash(from, to, link(from, to).inFlight.removeLast());
  }

  /** Replaces a note that was made before the end of its fault was known. */
  @SuppressWarnings("ReferenceEquality")
  void amendNote(AppliedFault note, AppliedFault amended) {
    int move = moves.size() - 1;
    while (moves.get(move).note() != note) {
      move--;
    }
    moves.set(move, new Move(Move.Kind.NOTE, moves.get(move).time(), 0, 0, 0, 0, null, amended));
    recorder.amend(note, amended);
  }

  /** The steps so far. */
  List<TracedStep> trace() {
    return trace;
  }

  private void deliver(Move move) {
    SimulatedLink link = link(move.peer(), move.process());
    SentMessage message = take(move);
    if (phase(move.process()) == Phase.DOWN) {
      return;
    }
    if (move.position() > 0) {
      recorder.fault(
          message.envelope().overtook(link.inFlight.getFirst().envelope(), move.process(), time));
    }
    link.delivered.add(message);
    step(move, message.delivery(), message);
  }

  private SentMessage take(Move move) {
    inFlight--;
    return link(move.peer(), move.process()).take(move.position());
  }

  /** Takes the step of the latest move. */
  private void step(Move move, Input input, @Nullable SentMessage received) {
    RandomSource source = random != null ? random : RandomSource.replaying(move.draws());
    step(move.process(), input, move.skew(), source, received);
  }

  private void step(
      int process, Input input, long skew, RandomSource source, @Nullable SentMessage received) {
    drawing = source;
    lastProcess = process;
    lastInput = input;
    // Steps of one instant still see the physical clock move, by a nanosecond for each event.
    physicalTime = exactClocks ? time : Math.max(physicalTime, time);
    long now = startNanos + physicalTime + skew;
    boolean guarded =
        mode.isGuarded()
            && moves.size() < Math.min(MAX_GUARDED_MOVES, MAX_GUARDED_WORK / links.length);
    List<Effect> effects;
    String state = null;
    Step step = null;
    StepOutputs outputs =
        function.isMutable() ? new StepOutputs(time, mode == SimulationMode.WITH_STATES) : null;
    heartbeat.enter(onStuck);
    try {
      step =
          guarded && outputs == null
              ? function.guardedStep(process, processes[process], input, now, notingDraws)
              : function.step(process, processes[process], input, now, notingDraws, outputs);
      step = outputs == null ? step : cutShort(process, step, outputs);
      processes[process] = step.next();
      readsClock |= step.readTime();
      effects = step.effects();
      state = guarded && mode == SimulationMode.WITH_STATES ? function.describe(step.next()) : null;
    } catch (ProtocolException e) {
      error = e.getMessage();
      effects = e.effects();
    } finally {
      heartbeat.leave();
    }
    if (outputs != null
        && recorder.keepLog(process, outputs.log())
        && step == null
        && effects.isEmpty()) {
      // A start has no event of its own to show why it failed.
      effects = List.of(new Effect.Local("start", null));
    }
    physicalTime += effects.size();
    applyEffects(process, effects, received, state);
    if (step != null) {
      trace.add(new TracedStep(process, input, step, time, events()));
    }
  }

  /**
   * Draws for the running handler, and notes the number at once, since the handler may not return.
   */
  private int draw(int bound) {
    int value = drawing.draw(bound);
    if (moves.isEmpty()) {
      firstDraws.add(value);
    } else {
      if (moveDraws.isEmpty()) {
        moveDraws = new ArrayList<>();
        moves.set(moves.size() - 1, moves.get(moves.size() - 1).withDraws(moveDraws));
      }
      moveDraws.add(value);
    }
    return value;
  }

  private void applyEffects(
      int process, List<Effect> effects, @Nullable SentMessage received, @Nullable String state) {
    int lastEvent = effects.size() - 1;
    while (state != null && lastEvent >= 0 && !EventFactory.isEvent(effects.get(lastEvent))) {
      lastEvent--;
    }
    for (int i = 0; i < effects.size(); i++) {
      Effect effect = effects.get(i);
      if (effect instanceof Effect.SetTimer timer) {
        restsOnTime = true;
        listener.onTimerSet(process, timer, timers.set(process, timer, time));
      } else if (effect instanceof Effect.CancelTimer timer) {
        timers.cancel(process, timer.name());
      } else {
        SentMessage message = effect instanceof Effect.Receive ? received : null;
        if (effect instanceof Effect.Send send) {
          message = send(process, send);
        } else {
          listener.onEffect(process, effect);
        }
        recorder.event(process, effect, time, message, i == lastEvent ? state : null);
      }
    }
  }

  private SentMessage send(int from, Effect.Send send) {
    SentMessage message =
        new SentMessage(
            messages++,
            MessageLabels.label(send.message()),
            new Input.Deliver(from, send.message(), send.stamp()),
            time);
    for (int to = 0; to < processes.length; to++) {
      if (send.reaches(from, to)) {
        link(from, to).inFlight.add(message);
        inFlight++;
        listener.onSend(from, to, message);
      }
    }
    return message;
  }

  SimulatedLink link(int from, int to) {
    SimulatedLink link = links[from * processes.length + to];
    if (link == null) {
      link = new SimulatedLink();
      links[from * processes.length + to] = link;
    }
    return link;
  }

  /** When the timer runs out, or the end of time if it is not set. */
  long dueAt(int process, @Nullable String timer) {
    return timers.dueAt(process, timer);
  }

  Phase phase(int process) {
    return processes[process].phase();
  }

  boolean anyIs(Phase phase) {
    for (ProcessState process : processes) {
      if (process.phase() == phase) {
        return true;
      }
    }
    return false;
  }

  /**
   * A move that a fair run must still make: a delivery to a live process, or a holder's release.
   */
  Optional<Move> nextFairMove() {
    for (int to = 0; to < processes.length; to++) {
      for (int from = 0; from < processes.length && phase(to) != Phase.DOWN; from++) {
        if (!link(from, to).inFlight.isEmpty()) {
          return Optional.of(Move.between(Move.Kind.DELIVER, to, from, 0));
        }
      }
    }
    return IntStream.range(0, processes.length)
        .filter(process -> phase(process) == Phase.HOLDING)
        .mapToObj(process -> Move.of(Move.Kind.RELEASE, process))
        .findFirst();
  }

  boolean hasTimers() {
    return timers.anyIsSet();
  }

  /** Whether a handler has looked at its physical clock. */
  boolean readsClock() {
    return readsClock;
  }

  long time() {
    return time;
  }

  int inFlight() {
    return inFlight;
  }

  int faultCount() {
    return recorder.faultCount();
  }

  boolean hasFailed() {
    return error != null;
  }

  /** The handler that ran last. */
  String lastHandler() {
    return function.handler(lastProcess, lastInput);
  }

  /** Ends the run: in the way given, unless a handler has failed. */
  Run finish(Ending ending) {
    for (ProcessState process : processes) {
      NodeState.stop(process.state());
    }
    for (int i = 0; mode.isGuarded() && error == null && i < processes.length; i++) {
      error = NodeState.changedValue(processes[i].state()).orElse(null);
    }
    // A replay finds a handler's failure again by itself, or else the handler has been fixed.
    Ending scheduled = error == null ? ending : Ending.UNSETTLED;
    Schedule schedule =
        new Schedule(
            processes.length,
            moves,
            events(),
            scheduled,
            restsOnTime || readsClock,
            exactClocks,
            firstDraws,
            startNanos);
    return new Run(
        recorder.finish(error == null ? ending : Ending.failed(error)),
        schedule,
        null,
        trace,
        recorder.counts(timers));
  }

  /** Ends the run because the handler that is running does not return. */
  private Run abandon(Duration waited) {
    error =
        lastHandler()
            + " never ends: it has not returned after "
            + Durations.format(waited.toNanos());
    return finish(Ending.UNSETTLED);
  }

  int events() {
    return recorder.recordedEvents();
  }
}

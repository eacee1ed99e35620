package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.Scribe;
import dev.beforehand.faults.Weather;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Input;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProtocolException;
import dev.beforehand.impl.Step;
import dev.beforehand.impl.StepFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One life of one process: it takes steps, keeps timers, and applies the faults that act on whole
 * messages or on the clock. It runs on its node's loop.
 */
final class Player {
  /** Physical clocks start here, so that one that is set back stays above 0. */
  static final long EPOCH_NANOS = 10 * Durations.SECOND;

  private final Node node;
  private final Order.Begin part;
  private final int self;
  private final Pace pace;
  private final StepFunction function;
  private final Links links;
  private final Weather weather;
  private final Map<String, Runnable> timers = new HashMap<>();
  private final List<AppliedFault> faults = new ArrayList<>();
  private final List<Letter> lagging = new ArrayList<>();
  private ProcessState state = ProcessState.UNSTARTED;
  private @Nullable String refusal;
  private long orders;
  private long sent;
  private long physicalTime;
  private long late;
  private int copies;
  private boolean hushed;
  private boolean stopped;

  Player(Node node, Order.Begin part) {
    Scenario scenario = part.scenario();
    this.node = node;
    this.part = part;
    this.self = part.self();
    this.pace = part.pace();
    this.sent = part.sent();
    this.function = node.function().withNodes(scenario.nodes());
    this.links = new Links(node, part, this::arrive);
    this.weather =
        new Weather(
            scenario.plan(),
            new SplittableRandom(scenario.seed() + 1 + self),
            skew -> faults.add(skew.applied(skew.startNanos(), skew.endNanos())));
  }

  void obey(Order order) {
    orders++;
    if (order instanceof Order.Begin) {
      part.peers().forEach(links::meet);
      step(part.past().isEmpty() ? Input.Simple.START : recall(), null);
    } else if (order instanceof Order.Give give && !stopped && state.accepts(give.input())) {
      measure(give.due(), self);
      step(give.input(), null);
    } else {
      if (order instanceof Order.Meet meet) {
        links.meet(meet.peer());
      } else if (order instanceof Order.Part gone) {
        links.part(gone.process());
      } else if (order == Order.Simple.HUSH) {
        hush();
      } else if (order == Order.Simple.END) {
        stopped = true;
        hush();
        links.partAll();
      }
      journal(pace.now(), null);
    }
  }

  /** Handlers are deterministic, so the same causes give the state at the crash. */
  private Input recall() {
    for (Entry.Cause cause : part.past()) {
      state = function.step(self, state, cause.input(), cause.now()).next();
    }
    return Input.Simple.RESTART;
  }

  private void hush() {
    hushed = true;
    timers.values().forEach(Runnable::run);
    timers.clear();
  }

  private void arrive(Letter letter) {
    if (stopped) {
      return;
    }
    int from = letter.delivery().from();
    long now = pace.now();
    measure(letter.sentAt() + part.scenario().latency().maxNanos(), from);
    if (weather.lag(FaultKind.LOSS, from, self, letter.sentAt()) >= 0) {
      faults.add(Scribe.lost(from, self, letter.id(), letter.label(), now));
      journal(now, null);
      return;
    }
    long lag = weather.lag(FaultKind.REORDER, from, self, letter.sentAt());
    lagging.add(letter);
    if (lag < 0) {
      deliver(letter);
    } else {
      later(now + lag, () -> deliver(letter));
    }
  }

  private void deliver(Letter letter) {
    int from = letter.delivery().from();
    long now = pace.now();
    Letter first =
        lagging.stream().filter(any -> any.delivery().from() == from).findFirst().orElseThrow();
    lagging.removeIf(any -> any.id().equals(letter.id()));
    if (!first.id().equals(letter.id())) {
      faults.add(Scribe.overtook(from, self, letter.id(), letter.label(), first.label(), now));
    }
    long lag = weather.lag(FaultKind.DUPLICATE, from, self, now);
    if (lag >= 0) {
      copies++;
      later(now + lag, () -> deliverAgain(letter));
    }
    step(letter.delivery(), letter.id());
  }

  private void deliverAgain(Letter letter) {
    copies--;
    int from = letter.delivery().from();
    faults.add(Scribe.duplicated(from, self, letter.id(), letter.label(), pace.now()));
    step(letter.delivery(), letter.id());
  }

  private void step(Input input, @Nullable String received) {
    long time = pace.now();
    physicalTime = Math.max(physicalTime, time);
    Entry.Cause cause =
        new Entry.Cause(input, EPOCH_NANOS + physicalTime + weather.skew(self, time));
    try {
      Step step = function.step(self, state, input, cause.now());
      state = step.next();
      physicalTime += step.effects().size();
      List<Runnable> departures = prepare(step.effects(), time);
      String described = part.narrate() ? function.describe(state) : null;
      journal(time, new Entry.Taken(cause, step.effects(), received, described, null));
      departures.forEach(Runnable::run);
    } catch (ProtocolException e) {
      stopped = true;
      journal(time, new Entry.Taken(cause, e.effects(), received, null, e.getMessage()));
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
        node.codec().requireSendable(send.message());
        Input.Deliver delivery = new Input.Deliver(self, send.message(), send.stamp());
        departures.add(links.post(send, new Letter(Entry.messageId(self, ++sent), delivery, time)));
      } else if (effect instanceof Effect.SetTimer timer && !hushed) {
        long due = time + timer.delayNanos();
        cancel(timer.name());
        timers.put(timer.name(), later(due, () -> ring(timer.name(), due)));
      } else if (effect instanceof Effect.CancelTimer timer) {
        cancel(timer.name());
      }
    }
    return departures;
  }

  private void ring(String timer, long due) {
    timers.remove(timer);
    measure(due, self);
    step(new Input.Timer(timer), null);
  }

  private void cancel(String timer) {
    Optional.ofNullable(timers.remove(timer)).ifPresent(Runnable::run);
  }

  private Runnable later(long time, Runnable task) {
    return node.loop()
        .at(
            pace.nanoTimeOf(time),
            () -> {
              if (!stopped) {
                task.run();
              }
            });
  }

  /** Notes how late something from this process is, unless the plan may be what held it up. */
  private void measure(long due, int from) {
    long by = pace.now() - due;
    if (by > late && part.scenario().plan().stream().noneMatch(fault -> holdsUp(fault, from))) {
      late = by;
    }
  }

  private boolean holdsUp(Fault fault, int from) {
    return switch (fault.kind()) {
      case PAUSE -> fault.process() == self || fault.process() == from;
      case DELAY, PARTITION, BANDWIDTH, RESET -> fault.covers(from, self);
      default -> false;
    };
  }

  private void journal(long time, Entry.@Nullable Taken step) {
    Entry.Tally tally =
        new Entry.Tally(
            orders, links.sent(), links.arrived(), lagging.size() + copies, timers.size(), late);
    node.journal(new Entry(time, step, List.copyOf(faults), refusal, tally));
    faults.clear();
  }
}

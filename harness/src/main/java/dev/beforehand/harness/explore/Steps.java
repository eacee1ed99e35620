package dev.beforehand.harness.explore;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Input;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProtocolException;
import dev.beforehand.impl.Step;
import dev.beforehand.impl.StepFunction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/**
 * The step function on numbered states and inputs. A process has few states beside those of the
 * whole system, so nearly every step is looked up and the protocol is seldom called. Thread-safe.
 */
final class Steps {
  // Inputs are numbers: those of messages from 0 up, and all others below.
  private static final Input.Simple[] SIMPLE = Input.Simple.values();
  private static final int TELLS = SIMPLE.length;
  private static final int TIMERS = TELLS + Scope.MAX_NODES;

  // Rough sizes of a site with its protocol's state, and of a transition with its memo entry.
  private static final int SITE_BYTES = 400;
  private static final int TRANSITION_BYTES = 150;

  private record Numbered<T>(int id, T value) {}

  private record Message(Input.Deliver input, List<Object> orders) {}

  private final StepFunction function;
  private final List<Pool<Site.Key, Site>> sites = new ArrayList<>();
  private final Pool<Message, Numbered<Message>> messages = new Pool<>(Numbered::new);
  private final Pool<String, Numbered<String>> timers = new Pool<>(Numbered::new);
  // Many transitions send the same, and what they share stays in the processor's cache.
  private final Pool<List<Transition.Send>, Transition.Send[]> sendings =
      new Pool<>((id, sends) -> sends.toArray(new Transition.Send[0]));
  private final LongAdder transitions = new LongAdder();
  private volatile String failure = "a handler does not return";

  Steps(StepFunction function) {
    this.function = function;
    for (int process = 0; process < function.nodes(); process++) {
      Pool<Site.Key, Site> pool = new Pool<>(this::site);
      pool.intern(new Site.Key(ProcessState.UNSTARTED, null, Set.of(), List.of()));
      sites.add(pool);
    }
  }

  @SuppressWarnings("EnumOrdinal") // No number outlives its search.
  static int input(Input.Simple simple) {
    return ~simple.ordinal();
  }

  static int tell(int to) {
    return ~(TELLS + to);
  }

  static int timer(int number) {
    return ~(TIMERS + number);
  }

  /** The states of a process. The one before its start has the number 0. */
  Pool<Site.Key, Site> sitesOf(int process) {
    return sites.get(process);
  }

  String timerName(int number) {
    return timers.get(number).value();
  }

  /** What a handler did wrong, once {@link Sign#HANDLER_FAILS} has been seen. */
  String failure() {
    return failure;
  }

  long bytes() {
    return SITE_BYTES * sites.stream().mapToLong(Pool::size).sum()
        + TRANSITION_BYTES * transitions.sum();
  }

  /** Calls the protocol, for an input that the site does not {@linkplain Site#recall recall}. */
  Transition learn(int process, Site site, int number) {
    Input input = decode(number);
    boolean immutable =
        site.immutable
            && (!(input instanceof Input.Deliver in) || Inspection.isImmutable(in.message()));
    Transition transition;
    try {
      Step step = new Probe(function, process, site.key.process(), input).run(immutable);
      transition =
          step == null
              ? Transition.deadEnd(Sign.READS_TIME)
              : digest(process, site.key, input, step);
    } catch (ProtocolException e) {
      failure = String.valueOf(e.getMessage());
      transition = Transition.deadEnd(Sign.HANDLER_FAILS);
    }
    transitions.increment();
    return site.remember(number, transition);
  }

  private Input decode(int number) {
    if (number >= 0) {
      return messages.get(number).value().input();
    }
    int index = ~number;
    if (index < TELLS) {
      return SIMPLE[index];
    }
    return index < TIMERS
        ? new Input.Tell(index - TELLS)
        : new Input.Timer(timerName(index - TIMERS));
  }

  private Transition digest(int process, Site.Key before, Input input, Step step) {
    long signs = function.traits().hasClock() ? 0 : Sign.CLOCK_STANDS.bit;
    Stamp last = before.lastStamp();
    Stamp carried = input instanceof Input.Deliver in ? in.stamp() : null;
    List<Transition.Send> sends = new ArrayList<>();
    Set<String> due = new HashSet<>(before.due());
    Long number = null;
    for (Effect effect : step.effects()) {
      Stamp stamp = Stamps.of(effect);
      if (stamp != null) {
        signs |= Stamps.signs(process, stamp, last, carried);
        last = stamp;
        carried = null;
      }
      if (effect instanceof Effect.Send send) {
        address(process, send, (signs & Sign.GRANT.bit) != 0, sends);
      } else if (effect instanceof Effect.Ok ok && !ok.f().equals(Event.RELEASE)) {
        boolean lock = function.traits().isLock();
        number = lock ? ok.token() : ok.value();
        signs |= Sign.ANSWER.bit | (lock ? Sign.GRANT.bit : 0);
        signs |= number == null ? Sign.UNNUMBERED.bit : Sign.NUMBERED.bit;
      } else if (effect instanceof Effect.Fail) {
        signs |= Sign.REQUEST_FAILS.bit;
      } else if (effect instanceof Effect.SetTimer timer && timer.delayNanos() == 0) {
        due.add(timer.name());
      } else if (effect instanceof Effect.SetTimer timer) {
        due.remove(timer.name());
        signs |= Sign.TIMER.bit;
      }
    }
    due.retainAll(step.next().timers());
    List<Object> orders = Inspection.orders(step.next().state());
    Site next = sites.get(process).intern(new Site.Key(step.next(), last, Set.copyOf(due), orders));
    return new Transition(
        next.id,
        next.phase,
        signs | (next.withinBounds ? 0 : Sign.OUT_OF_BOUNDS.bit),
        sendings.intern(sends),
        input == Input.Simple.REQUEST,
        number);
  }

  private void address(int from, Effect.Send send, boolean afterGrant, List<Transition.Send> out) {
    Input.Deliver input = new Input.Deliver(from, send.message(), send.stamp());
    int message = messages.intern(new Message(input, Inspection.orders(send.message()))).id();
    for (int to = 0; to < function.nodes(); to++) {
      if (send.reaches(from, to)) {
        out.add(new Transition.Send(to, message, afterGrant));
      }
    }
  }

  private Site site(int id, Site.Key key) {
    boolean withinBounds;
    try {
      withinBounds = id == 0 || function.isWithinBounds(key.process());
    } catch (RuntimeException e) {
      throw new InputException("the protocol's isWithinBounds threw " + e);
    }
    return new Site(id, key, withinBounds, name -> timers.intern(name).id());
  }
}

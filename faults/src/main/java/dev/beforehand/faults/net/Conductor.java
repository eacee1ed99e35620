package dev.beforehand.faults.net;

import dev.beforehand.faults.Clients;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Move;
import dev.beforehand.faults.Patience;
import dev.beforehand.faults.Run;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Input;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One real run: it plays the clients, reads the journals and decides when the run is over. */
final class Conductor {
  private static final long LEAD_NANOS = 5 * Durations.MILLISECOND;
  private static final long LAST_WORDS_SECONDS = 15;

  /** How a run ends, and why it cannot be trusted, if so. */
  private record End(Ending ending, @Nullable String doubt) {}

  private final Stage stage;
  private final Scenario scenario;
  private final Traits traits;
  private final boolean narrate;
  private final Chronicle chronicle;
  private final List<Stage.Seat> seats;
  private final Pace pace;
  private final Cast cast = new Cast();
  private final CompletableFuture<End> end = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private final CompletableFuture<Void> built = new CompletableFuture<>();
  private final Loop loop = new Loop("conductor", this::fail);
  private final Monkey monkey;
  private final Vigil vigil;
  private final Clients clients;
  // The causes of the steps of each process that the plan restarts.
  private final Map<Integer, List<Entry.Cause>> pasts = new HashMap<>();
  private volatile @Nullable Throwable failure;
  private @Nullable String handlerError;
  private boolean hushed;
  private boolean draining;

  Conductor(
      Stage stage,
      List<Stage.Seat> seats,
      Traits traits,
      int slowdown,
      boolean narrate,
      Chronicle chronicle) {
    this.stage = stage;
    this.scenario = stage.scenario();
    this.seats = seats;
    this.traits = traits;
    this.narrate = narrate;
    this.chronicle = chronicle;
    this.pace = new Pace(System.nanoTime() + LEAD_NANOS, slowdown);
    this.monkey = new Monkey(this, stage, cast, chronicle, pace);
    this.vigil = new Vigil(this, cast, monkey, scenario, pace);
    // Nothing that the clients plan may happen before the processes have begun.
    loop.soon(built::join);
    loop.soon(this::begin);
    this.clients = new Clients(scenario, Errand::new, new SplittableRandom(scenario.seed()));
  }

  /** Runs to the end, and leaves the workers that live ready for another run. */
  Run run() {
    End how;
    try (loop) {
      try (monkey) {
        built.complete(null);
        how = await();
        loop.soon(monkey::stop);
      }
      drain();
    }
    if (failure instanceof InputException refusal) {
      throw refusal;
    } else if (failure != null) {
      throw new IllegalStateException("the run failed", failure);
    }
    Ending ending = handlerError == null ? how.ending() : Ending.failed(handlerError);
    return new Run(chronicle.finish(ending), null, how.doubt());
  }

  /** The most that the machine held anything up, once the run is over. */
  long lateNanos() {
    return cast.lateNanos();
  }

  /** Does something on the loop at this time of the run, unless the run is over by then. */
  void at(long time, Runnable task) {
    loop.at(
        Math.max(pace.nanoTimeOf(time), System.nanoTime()),
        () -> {
          if (!end.isDone()) {
            task.run();
            review();
          }
        });
  }

  boolean isWorking() {
    return clients.anyPlans() || clients.anyWaits();
  }

  void stop(Ending ending) {
    end.complete(new End(ending, null));
  }

  void doubt(String why) {
    end.complete(new End(Ending.UNSETTLED, why));
  }

  void fail(Throwable thrown) {
    failure = Objects.requireNonNullElse(failure, thrown);
    stop(Ending.UNSETTLED);
  }

  void restart(int process, Stage.Seat seat) {
    for (Life other : peersOf(process)) {
      other.order(
          new Order.Meet(new Order.Peer(process, seat.life(), seat.proxy(other.process, process))));
    }
    Life life = enlist(process, seat);
    raiseCurtain(life, seat);
  }

  private void begin() {
    for (Fault fault : scenario.plan()) {
      if (fault.kind() == FaultKind.RESTART) {
        pasts.put(fault.process(), new ArrayList<>());
      }
    }
    for (int process = 0; process < seats.size(); process++) {
      enlist(process, seats.get(process));
    }
    cast.all().forEach(life -> raiseCurtain(life, seats.get(seats.size() - 1)));
    monkey.start();
    vigil.watch(clients, chronicle);
  }

  private Life enlist(int process, Stage.Seat seat) {
    Life life = new Life(process, seat.life(), seat.worker(), scenario.nodes());
    cast.add(life);
    life.worker.listen(
        new Worker.Listener() {
          @Override
          public void entry(Entry entry) {
            loop.soon(() -> read(life, entry));
          }

          @Override
          public void end() {
            loop.soon(() -> bury(life));
          }
        });
    return life;
  }

  /** Tells a process its part, with the proxies that the latest seat knows of. */
  private void raiseCurtain(Life life, Stage.Seat latest) {
    int self = life.process;
    List<Order.Peer> peers =
        peersOf(self).stream()
            .map(
                other -> new Order.Peer(other.process, other.id, latest.proxy(self, other.process)))
            .toList();
    Pace theirs = new Pace(pace.origin() + stage.clockOffset(), pace.slowdown());
    List<Entry.Cause> past = pasts.getOrDefault(self, List.of());
    life.call(
        new Order.Begin(
            self, life.id, scenario, theirs, narrate, peers, past, chronicle.sentBy(self)));
  }

  /** One that is being killed may have lost its proxies before its journal has ended. */
  private List<Life> peersOf(int process) {
    return cast.all().stream()
        .filter(other -> other.process != process && other.killedAt == null)
        .toList();
  }

  private void read(Life life, Entry entry) {
    cast.see(life, entry);
    entry.faults().forEach(chronicle::fault);
    if (entry.refusal() != null) {
      fail(new InputException(entry.refusal()));
    }
    Entry.Taken step = entry.step();
    if (step != null) {
      record(life.process, entry.time(), step);
      vigil.see(step, clients.lastActive());
    }
    review();
  }

  private void record(int process, long time, Entry.Taken step) {
    chronicle.step(process, time, step);
    Optional.ofNullable(pasts.get(process)).ifPresent(past -> past.add(step.cause()));
    if (step.cause().input() == Input.Simple.REQUEST) {
      clients.requesting(process);
    }
    step.effects().forEach(effect -> clients.see(process, effect, time));
    if (step.error() != null) {
      handlerError = Objects.requireNonNullElse(handlerError, step.error());
      stop(Ending.UNSETTLED);
    }
  }

  private void bury(Life life) {
    if (!cast.remove(life)) {
      return;
    }
    Long killedAt = life.killedAt;
    if (killedAt == null) {
      doubt(life.name() + " ended by itself");
    } else {
      // The earliest that it can have died, so that no hold is made longer than it was.
      long time = Math.max(killedAt, life.lastTime);
      monkey.died(life.process, time);
      Entry.Cause crash = new Entry.Cause(Input.Simple.CRASH, 0);
      record(
          life.process,
          time,
          new Entry.Taken(crash, List.of(new Effect.Crash()), null, null, null));
      if (!draining) {
        cast.all().forEach(other -> other.order(new Order.Part(life.process)));
      }
    }
    review();
  }

  private void review() {
    if (draining && cast.all().stream().noneMatch(Life::owesAnswer)) {
      drained.complete(null);
    }
    if (end.isDone()) {
      return;
    }
    monkey.look();
    if (monkey.isBusy() || clients.anyPlans()) {
      return;
    }
    boolean over = !clients.anyWaits() && pace.now() > clients.lastActive() + Patience.GRACE_NANOS;
    if (cast.isStill() || (over && traits.isNeverQuiet())) {
      stop(Ending.SETTLED);
    } else if (over && !hushed) {
      hushed = true;
      cast.all().forEach(life -> life.order(Order.Simple.HUSH));
    }
  }

  private End await() {
    try {
      return end.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      doubt("the run was interrupted");
      return end.join();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Reads every journal to its end, so that no receipt lacks its send. */
  private void drain() {
    stage.resumeAll();
    loop.soon(
        () -> {
          draining = true;
          cast.all().forEach(life -> life.order(Order.Simple.END));
          review();
          loop.at(
              System.nanoTime() + LAST_WORDS_SECONDS * Durations.SECOND,
              () ->
                  cast.all().stream().filter(Life::owesAnswer).forEach(life -> life.worker.kill()));
        });
    drained.orTimeout(4 * LAST_WORDS_SECONDS, TimeUnit.SECONDS).join();
  }

  /** A move that a client plans. */
  private final class Errand implements Clients.Plan {
    private final Move.Kind kind;
    private final int process;
    private final Order.Give order;
    private boolean cancelled;

    Errand(Move.Kind kind, int process, int peer, long time) {
      this.kind = kind;
      this.process = process;
      Input input =
          kind == Move.Kind.TELL ? new Input.Tell(peer) : Input.Simple.valueOf(kind.name());
      this.order = new Order.Give(input, time);
      at(time, this::run);
    }

    @Override
    public Move.Kind kind() {
      return kind;
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    private void run() {
      Life life = cast.of(process);
      if (cancelled || life == null) {
        return;
      }
      if (kind == Move.Kind.LOCAL || kind == Move.Kind.TELL) {
        life.order(order);
      } else if (life.owesCall()) {
        // Its answer may well cancel this one.
        at(pace.now() + Durations.MILLISECOND / pace.slowdown(), this::run);
      } else {
        life.call(order);
      }
    }
  }
}

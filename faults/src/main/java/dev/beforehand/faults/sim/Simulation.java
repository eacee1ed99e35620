package dev.beforehand.faults.sim;

import dev.beforehand.faults.Clients;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Move;
import dev.beforehand.faults.Move.Kind;
import dev.beforehand.faults.Run;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.Weather;
import dev.beforehand.faults.sim.Link.Envelope;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.StepFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One run of the simulator: chooses the moves that a scenario calls for. */
final class Simulation implements Cluster.Listener {
  private final Scenario scenario;
  private final SplittableRandom random;
  private final Agenda agenda = new Agenda();
  private final Cluster cluster;
  private final Clients clients;
  private final Weather weather;
  private final Cutoff cutoff;
  private final long[] lastArrivals;
  private final List<Map<String, Agenda.Entry>> timers = new ArrayList<>();
  private final Agenda.@Nullable Entry[] restarts;
  // A fault may first take effect in the middle of a move, and is noted right after it.
  private final List<Fault> unnoted = new ArrayList<>();

  Simulation(StepFunction function, Scenario scenario, Header header, Mode mode) {
    int nodes = scenario.nodes();
    this.scenario = scenario;
    this.random = new SplittableRandom(scenario.seed());
    this.cluster = new Cluster(function, header, mode, this);
    this.clients = new Clients(scenario, agenda, random);
    this.weather = new Weather(scenario.plan(), random, unnoted::add);
    this.cutoff = new Cutoff(scenario, function.traits(), clients, cluster);
    this.lastArrivals = new long[nodes * nodes];
    this.restarts = new Agenda.Entry[nodes];
    for (int process = 0; process < nodes; process++) {
      timers.add(new HashMap<>());
    }
  }

  Run run() {
    for (Fault fault : scenario.plan()) {
      if (fault.kind() == FaultKind.CRASH || fault.kind() == FaultKind.RESTART) {
        agenda.add(Kind.CRASH, fault.process(), fault.startNanos()).downNanos =
            fault.kind() == FaultKind.CRASH ? -1 : fault.durationNanos();
      }
    }
    cluster.start();
    note(0);
    for (Agenda.Entry next = agenda.take(); next != null; next = agenda.take()) {
      Ending ending = cluster.hasFailed() ? Ending.UNSETTLED : cutoff.before(next.time);
      if (ending != null) {
        return cluster.finish(ending);
      }
      long time = next.time;
      happen(next);
      note(time);
    }
    return cluster.finish(Ending.SETTLED);
  }

  private void happen(Agenda.Entry entry) {
    int process = entry.process;
    if (entry.kind == Kind.CRASH) {
      crash(entry);
      return;
    }
    boolean down = cluster.phase(process) == Phase.DOWN;
    if (entry.kind != Kind.LOSE && entry.kind != Kind.RESTART) {
      int sender = entry.envelope == null ? -1 : entry.peer;
      long until = weather.blockedUntil(sender, process, entry.time);
      if (until > entry.time) {
        agenda.postpone(entry, until);
        return;
      }
    }
    if (entry.kind == Kind.TIMER && cutoff.isWindingDown(entry.time)) {
      return;
    }
    if (entry.kind == Kind.REQUEST) {
      clients.requesting(process);
    }
    long skew = down && entry.kind != Kind.RESTART ? 0 : weather.skew(process, entry.time);
    note(entry.time);
    Move move =
        new Move(
            entry.kind, entry.time, process, entry.peer, position(entry), skew, entry.timer, null);
    // Chatter and copies may find their process down.
    if (cluster.allows(move)) {
      cluster.make(move);
      if (entry.kind == Kind.DELIVER && !down) {
        maybeDuplicate(entry);
      }
    }
  }

  private int position(Agenda.Entry entry) {
    Envelope envelope = entry.envelope;
    if (envelope == null) {
      return 0;
    }
    Link link = cluster.link(entry.peer, entry.process);
    return entry.kind == Kind.DUPLICATE
        ? link.delivered.size() - 1 - link.delivered.lastIndexOf(envelope)
        : link.positionOf(envelope);
  }

  private void crash(Agenda.Entry entry) {
    int process = entry.process;
    Agenda.Entry restart = restarts[process];
    if (cluster.phase(process) == Phase.DOWN) {
      if (entry.downNanos < 0 && restart != null) {
        restart.cancelled = true;
      }
    } else if (clients.anyPlans() || clients.anyWaits() || cluster.anyIs(Phase.DOWN)) {
      // A crash after the workload would test nothing, and must not count as applied.
      cluster.make(Move.of(Kind.CRASH, process).at(entry.time));
      timers.get(process).values().forEach(timer -> timer.cancelled = true);
      restarts[process] =
          entry.downNanos < 0
              ? null
              : agenda.add(Kind.RESTART, process, entry.time + entry.downNanos);
    }
  }

  private void maybeDuplicate(Agenda.Entry first) {
    long lag = weather.lag(FaultKind.DUPLICATE, first.peer, first.process, first.time);
    if (lag >= 0) {
      expect(Kind.DUPLICATE, first.peer, first.process, first.envelope, first.time + lag);
    }
  }

  @Override
  public void sent(int from, int to, Envelope envelope) {
    long now = cluster.time();
    if (weather.lag(FaultKind.LOSS, from, to, now) >= 0) {
      expect(Kind.LOSE, from, to, envelope, now);
      return;
    }
    int link = from * scenario.nodes() + to;
    long travel = from == to ? 0 : scenario.latency().draw(random) + weather.delay(from, to, now);
    long arrival = Math.max(lastArrivals[link], now + travel);
    long lag = weather.lag(FaultKind.REORDER, from, to, now);
    if (lag < 0) {
      lastArrivals[link] = arrival;
    }
    expect(Kind.DELIVER, from, to, envelope, arrival + Math.max(0, lag));
  }

  private void expect(Kind kind, int from, int to, @Nullable Envelope envelope, long time) {
    Agenda.Entry entry = agenda.add(kind, to, time);
    entry.peer = from;
    entry.envelope = envelope;
  }

  @Override
  public void did(int process, Effect effect) {
    Agenda.Entry replaced = null;
    if (effect instanceof Effect.SetTimer timer) {
      Agenda.Entry entry = agenda.add(Kind.TIMER, process, cluster.time() + timer.delayNanos());
      entry.timer = timer.name();
      replaced = timers.get(process).put(timer.name(), entry);
      cutoff.allowFor(timer.delayNanos());
    } else if (effect instanceof Effect.CancelTimer timer) {
      replaced = timers.get(process).remove(timer.name());
    } else {
      clients.see(process, effect, cluster.time());
    }
    if (replaced != null) {
      replaced.cancelled = true;
    }
  }

  private void note(long time) {
    for (int i = 0; i < unnoted.size() && !cluster.hasFailed(); i++) {
      Fault fault = unnoted.get(i);
      AppliedFault applied = fault.applied(fault.startNanos(), fault.endNanos());
      cluster.make(new Move(Kind.NOTE, time, 0, 0, 0, 0, null, applied));
    }
    unnoted.clear();
  }
}

package dev.beforehand.faults.services.calls;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.services.CallClient;
import dev.beforehand.faults.services.cuts.CaseFault;
import dev.beforehand.faults.services.cuts.Exchange;
import dev.beforehand.faults.services.cuts.ExchangeCutter;
import dev.beforehand.faults.services.cuts.Rehearsal;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.session.RelayProbe;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays the cuts and failovers of one call, or of each operation of a workload. */
public final class CallCaseRunner extends CaseRunner<CallSession> {
  /** How long a cut waits, beyond two leases, for a driver's own timeout. */
  private static final Duration DRIVERS_TIMEOUT = Duration.ofSeconds(2);

  private final CallClient.Connector connector;
  private final @Nullable Workload<?> workload;
  private final Rehearsal rehearsal = new Rehearsal();
  // Without a workload, the one operation has no name.
  private final Set<@Nullable String> operations = new LinkedHashSet<>();

  public CallCaseRunner(
      CallClient.Connector connector, @Nullable Workload<?> workload, ServiceSettings settings) {
    super(settings, bypassCheck(connector, samples(workload), settings));
    this.connector = connector;
    this.workload = workload;
  }

  private static List<Invocation> samples(@Nullable Workload<?> workload) {
    return workload == null
        ? SingleCall.CALLS
        : WorkloadCalls.samples(workload, WorkloadCalls.CLIENTS);
  }

  /** Probes each operation but read. Another client's read shows whether it has taken effect. */
  static BypassCheck bypassCheck(
      CallClient.Connector connector, List<Invocation> samples, ServiceSettings settings) {
    return servers -> {
      Invocation read =
          samples.stream().filter(call -> call.name().equals(Event.READ)).findFirst().orElse(null);
      Set<String> probed = new HashSet<>(Set.of(Event.READ));
      for (Invocation call : samples) {
        if (read != null && Objects.equals(call.key(), read.key()) && probed.add(call.name())) {
          try (CallSession session = new CallSession(connector, samples, settings, servers)) {
            ExchangeCutter.connect(session, List.of(settings.lease(), settings.lease()));
            Completion before = session.send(CallSequence.RIVAL, read);
            if (new RelayProbe(session)
                .isBypassedBy(
                    () -> session.send(0, call),
                    () ->
                        !PlainValues.json(session.send(CallSequence.RIVAL, read))
                            .equals(PlainValues.json(before)))) {
              return true;
            }
          }
        }
      }
      return false;
    };
  }

  @Override
  protected CallSession newSession(RunningServers servers) {
    return new CallSession(connector, samples(workload), settings, servers);
  }

  private ExchangeCutter connect(CallSession session) throws InterruptedException {
    ExchangeCutter cutter =
        ExchangeCutter.connect(
            session,
            Collections.nCopies(workload == null ? 2 : WorkloadCalls.CLIENTS, settings.lease()));
    session.recorder.startClock();
    return cutter;
  }

  private CallSequence sequence(CallSession session) {
    return workload == null ? new SingleCall(session) : new WorkloadCalls<>(session, workload);
  }

  @Override
  protected void rehearse(boolean forFailover) throws InterruptedException {
    rehearseTurns(
        (session, turn) -> {
          ExchangeCutter cutter = connect(session);
          CallSequence calls = sequence(session);
          calls.before();
          if (calls instanceof WorkloadCalls<?> offered) {
            operations.addAll(offered.operations(0));
          } else {
            operations.add(null);
          }
          for (String operation : operations) {
            cutter.take();
            calls.target(operation);
            List<Exchange> made = cutter.take();
            session.requireComplete();
            rehearsal.add(Cut.Phase.CALL, operation, made);
          }
          if (calls instanceof SingleCall single) {
            single.after();
            single.requireRepeatable();
          }
        });
  }

  @Override
  public List<Cut> cuts() {
    List<Cut.Healing> ofHold =
        workload == null
            ? List.of(Cut.Healing.UNTIL_CALL_RETURNS)
            : List.of(Cut.Healing.UNTIL_OTHERS_CALLED, Cut.Healing.UNTIL_CALL_RETURNS);
    List<Cut.Healing> ofLoss =
        Stream.concat(Stream.of(Cut.Healing.AT_ONCE), ofHold.stream()).toList();
    return operations.stream()
        .flatMap(operation -> rehearsal.cuts(Cut.Phase.CALL, operation, ofLoss, ofHold).stream())
        .toList();
  }

  /** A read that has returned has nothing to lose. */
  @Override
  public List<Failover> failovers() {
    return operations.stream()
        .flatMap(
            operation ->
                Stream.of(Cut.Phase.CALL, Cut.Phase.AFTER_CALL)
                    .filter(phase -> phase == Cut.Phase.CALL || !Event.READ.equals(operation))
                    .flatMap(phase -> failoversAt(phase, operation)))
        .toList();
  }

  @Override
  protected boolean canPlay(Disruption disruption) {
    return disruption instanceof Cut cut
        ? cut.phase() == Cut.Phase.CALL && operations.contains(cut.operation())
        : failovers().contains(disruption);
  }

  @Override
  protected Ending playCase(CallSession session, Disruption disruption, boolean byShape)
      throws InterruptedException {
    ExchangeCutter cutter = connect(session);
    CallSequence calls = sequence(session);
    CaseFault fault = CaseFault.of(disruption, session, cutter, rehearsal, byShape);
    calls.before();
    cutter.take();
    fault.arm();
    Future<?> call = session.start(() -> calls.target(disruption.operation()));
    if (!fault.strike(call)) {
      return Ending.UNSETTLED;
    }
    Cut.Healing healing =
        disruption instanceof Cut cut ? cut.healing() : Cut.Healing.UNTIL_OTHERS_CALLED;
    Future<?> others =
        healing == Cut.Healing.UNTIL_OTHERS_CALLED
            ? session.start(calls::meanwhile)
            : CompletableFuture.completedFuture(true);
    long longest = settings.lease().multipliedBy(2).plus(DRIVERS_TIMEOUT).toNanos();
    session.await(others::isDone, longest);
    if (healing == Cut.Healing.UNTIL_CALL_RETURNS || disruption instanceof Failover) {
      session.await(call::isDone, longest);
    } else if (healing == Cut.Healing.FOR_GOOD) {
      session.disconnect(0);
    }
    fault.heal();
    session.join(others);
    if (!session.isKilled(0)) {
      session.join(call);
    }
    // A driver may still send again what it has given up.
    cutter.awaitQuiet();
    fault.stopTelling();
    calls.after();
    return Ending.SETTLED;
  }
}

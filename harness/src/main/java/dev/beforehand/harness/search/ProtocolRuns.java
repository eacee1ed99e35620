package dev.beforehand.harness.search;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The runs of a protocol, in the simulator or as real processes. */
public record ProtocolRuns(TestTarget target, Runner runner, SearchSpace space)
    implements SeededRuns {
  // The guards cost many times a plain run, so only the first seeds and a few later ones have them.
  private static final int GUARDED_FIRST = 8;
  private static final int GUARDED_EVERY = 256;
  // The guard on mutable nodes is a second run, which costs less.
  private static final int REPEATED_EVERY = 8;

  @Override
  public PropertySelection properties() {
    return target.properties();
  }

  @Override
  public JudgedRun run(long index, long seed) {
    return target.judge(run(index, space.scenario(seed), target.header(seed)), seed);
  }

  private Run run(long index, Scenario scenario, Header header) {
    if (target.subject().isMutable() && (index < GUARDED_FIRST || index % REPEATED_EVERY == 0)) {
      Run first = ((Simulator) runner).run(scenario, header, SimulationMode.GUARDED);
      return RepeatedRuns.difference(first, runner.run(scenario, header)).orElse(first);
    }
    boolean guarded = index < GUARDED_FIRST || index % GUARDED_EVERY == 0;
    return guarded && runner instanceof Simulator simulator
        ? simulator.run(scenario, header, SimulationMode.GUARDED)
        : runner.run(scenario, header);
  }

  @Override
  public Optional<Duration> handlerLimit() {
    return Optional.of(target.handlerLimit());
  }

  @Override
  public List<String> messageKinds() {
    return MessageKinds.of(target.subject().protocol());
  }
}

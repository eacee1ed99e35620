package dev.beforehand.harness.real;

import dev.beforehand.faults.docker.DockerHost;
import dev.beforehand.faults.net.LocalProcessHost;
import dev.beforehand.faults.net.NodeHost;
import dev.beforehand.faults.net.NodeLaunchSpec;
import dev.beforehand.faults.net.RealProcessRunner;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.output.HistoryFile;
import dev.beforehand.histories.InputException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Starts the runner that a choice of runtime stands for. */
public final class Runners {
  private Runners() {}

  /**
   * Starts whatever the runtime needs to run this protocol. The caller closes it.
   *
   * @param out the folder that keeps the history of the last real run, or null for none
   * @param history the file that real runs write their history to instead, if the user named one
   */
  public static Runner open(
      Runtimes runtime,
      ProtocolUnderTest subject,
      int nodes,
      RealProcessRunner.Speed speed,
      @Nullable Path out,
      @Nullable Path history) {
    if (runtime instanceof Runtimes.Simulated) {
      return new Simulator(subject.step(nodes));
    }
    if (subject.isMutable()) {
      throw new InputException(
          "%s runs only in the simulator: its nodes' messages are Java objects with no wire format, and their store is in memory"
              .formatted(subject.title()));
    }
    RealProcessRunner.requireNodes(nodes);
    NodeLaunchSpec program = NodeMain.program(subject, nodes);
    NodeHost host = host(runtime, program);
    try {
      if (history != null && !HistoryFile.isStream(history)) {
        HistoryFile.prepare(history);
        return new RealProcessRunner(host, program, speed, history);
      }
      String stem = subject.title() + "-" + runtime.name() + "-last-run";
      return new LiveHistoryRunner(
          draft -> new RealProcessRunner(host, program, speed, draft), out, stem);
    } catch (RuntimeException e) {
      host.close();
      throw e;
    }
  }

  private static NodeHost host(Runtimes runtime, NodeLaunchSpec program) {
    if (runtime instanceof Runtimes.Tcp tcp) {
      return new LocalProcessHost(program, Toxiproxy.open(tcp.address(), tcp.server()));
    }
    if (Runners.class.getResource("/org/testcontainers/Testcontainers.class") == null) {
      throw new InputException(
          "the runtime docker needs the dependency org.testcontainers:testcontainers, version 2");
    }
    Runtimes.Docker docker = (Runtimes.Docker) runtime;
    return new DockerHost(program, docker.javaImage(), docker.toxiproxyImage());
  }
}

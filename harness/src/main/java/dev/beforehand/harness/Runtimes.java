package dev.beforehand.harness;

import dev.beforehand.faults.Runner;
import dev.beforehand.faults.net.Host;
import dev.beforehand.faults.net.LocalHost;
import dev.beforehand.faults.net.Program;
import dev.beforehand.faults.net.RealRunner.Tempo;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a protocol runs: in the simulator, or as real processes. Runtimes are values. */
public sealed interface Runtimes {
  /** The simulator. */
  Runtimes SIMULATOR = new Simulated();

  /** One JVM for each process, on loopback, with the {@code toxiproxy-server} of the PATH. */
  static Tcp tcp() {
    return new Tcp(null, null);
  }

  /** The name on the command line. */
  String name();

  /**
   * Starts whatever the runtime needs to run this subject. The caller closes it. Its runs keep a
   * scenario's times as they are, which suits measuring.
   */
  Runner open(Subject subject, int nodes);

  /** The simulator. */
  record Simulated() implements Runtimes {
    @Override
    public String name() {
      return "sim";
    }

    @Override
    public Runner open(Subject subject, int nodes) {
      return new Simulator(subject.step(nodes));
    }
  }

  /** A runtime of real processes. */
  sealed interface Real extends Runtimes {
    /** Starts the place where the program's processes will run. */
    Host host(Program program);

    @Override
    default Runner open(Subject subject, int nodes) {
      return RealRuns.open(this, subject, nodes, Tempo.EXACT, null, null);
    }
  }

  /**
   * Processes on this machine.
   *
   * @param address the API of a running Toxiproxy, or null to start one
   * @param server the program to start, or null for the one on the PATH
   */
  record Tcp(@Nullable String address, @Nullable Path server) implements Real {
    /** Uses a Toxiproxy that runs on this machine, at {@code host:port}. */
    public Tcp toxiproxy(String runningAt) {
      return new Tcp(runningAt, null);
    }

    /** Starts Toxiproxy from this program. */
    public Tcp toxiproxyServer(Path program) {
      return new Tcp(null, program);
    }

    @Override
    public String name() {
      return "tcp";
    }

    @Override
    public Host host(Program program) {
      return new LocalHost(program, Toxiproxy.open(address, server));
    }
  }
}

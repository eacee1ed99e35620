package dev.beforehand.harness;

import dev.beforehand.faults.docker.DockerHost;
import dev.beforehand.faults.net.LocalProcessHost;
import dev.beforehand.faults.net.NodeHost;
import dev.beforehand.faults.net.NodeLaunchSpec;
import dev.beforehand.faults.net.RealProcessRunner.Tempo;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.real.LiveHistoryRunner;
import dev.beforehand.histories.InputException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a protocol runs: in the simulator, or as real processes. Runtimes are values. */
public sealed interface Runtimes {
  /** The simulator. */
  Runtimes SIMULATOR = new Simulated();

  /** One JVM for each process, on loopback, with the {@code toxiproxy-server} of the PATH. */
  static Tcp tcp() {
    return new Tcp(null, null);
  }

  /**
   * A container for each process and one for Toxiproxy. It needs {@code
   * org.testcontainers:testcontainers} on the class path. The images are the official ones, unless
   * the environment has {@code BEFOREHAND_JAVA_IMAGE} or {@code BEFOREHAND_TOXIPROXY_IMAGE}.
   */
  static Docker docker() {
    // The protocol's classes may need a Java as new as this one.
    String java = "eclipse-temurin:" + Runtime.version().feature() + "-jre";
    Map<String, String> environment = System.getenv();
    return new Docker(
        environment.getOrDefault("BEFOREHAND_JAVA_IMAGE", java),
        environment.getOrDefault("BEFOREHAND_TOXIPROXY_IMAGE", "ghcr.io/shopify/toxiproxy:2.11.0"));
  }

  /** The name on the command line. */
  String name();

  /**
   * Starts whatever the runtime needs to run this subject. The caller closes it. Its runs keep a
   * scenario's times as they are, which suits measuring.
   */
  Runner open(ProtocolUnderTest subject, int nodes);

  /** The simulator. */
  record Simulated() implements Runtimes {
    @Override
    public String name() {
      return "sim";
    }

    @Override
    public Runner open(ProtocolUnderTest subject, int nodes) {
      return new Simulator(subject.step(nodes));
    }
  }

  /** A runtime of real processes. */
  sealed interface Real extends Runtimes {
    /** Starts the place where the program's processes will run. */
    NodeHost host(NodeLaunchSpec program);

    @Override
    default Runner open(ProtocolUnderTest subject, int nodes) {
      return LiveHistoryRunner.open(this, subject, nodes, Tempo.EXACT, null, null);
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
    public NodeHost host(NodeLaunchSpec program) {
      return new LocalProcessHost(program, Toxiproxy.open(address, server));
    }
  }

  /** Processes in containers. */
  record Docker(String javaImage, String toxiproxyImage) implements Real {
    /** Runs the processes in this image, which has {@code java} on its PATH. */
    public Docker javaImage(String image) {
      return new Docker(image, toxiproxyImage);
    }

    /** Runs Toxiproxy from this image, whose entry point is the server. */
    public Docker toxiproxyImage(String image) {
      return new Docker(javaImage, image);
    }

    @Override
    public String name() {
      return "docker";
    }

    @Override
    public NodeHost host(NodeLaunchSpec program) {
      if (Docker.class.getResource("/org/testcontainers/Testcontainers.class") == null) {
        throw new InputException(
            "the runtime docker needs the dependency org.testcontainers:testcontainers, version 2");
      }
      return new DockerHost(program, javaImage, toxiproxyImage);
    }
  }
}

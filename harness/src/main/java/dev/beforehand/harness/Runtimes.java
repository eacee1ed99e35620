package dev.beforehand.harness;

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

  /** The simulator. */
  record Simulated() implements Runtimes {
    @Override
    public String name() {
      return "sim";
    }
  }

  /**
   * Processes on this machine.
   *
   * @param address the API of a running Toxiproxy, or null to start one
   * @param server the program to start, or null for the one on the PATH
   */
  record Tcp(@Nullable String address, @Nullable Path server) implements Runtimes {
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
  }

  /** Processes in containers. */
  record Docker(String javaImage, String toxiproxyImage) implements Runtimes {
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
  }
}

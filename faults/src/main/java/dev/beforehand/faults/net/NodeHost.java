package dev.beforehand.faults.net;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.toxiproxy.Toxiproxy;

/**
 * Where the nodes and their Toxiproxy run: on this machine, or in containers. The real runtimes
 * differ in nothing else.
 */
public interface NodeHost extends AutoCloseable {

  /** The Toxiproxy that the processes can reach. */
  Toxiproxy toxiproxy();

  /** A new machine, not yet started, whose node is given this secret. */
  NodeMachine machine(String secret);

  /** Stops Toxiproxy and removes the machines. */
  @Override
  void close();

  /** A place for one JVM. A call that fails throws. */
  interface NodeMachine {
    /** Starts the JVM, for the first time or after a kill, and waits until it listens. */
    Endpoints start();

    void pause();

    void resume();

    /** Stops the JVM at once, paused or not. */
    void kill();
  }

  /** Where the coordinator reaches a node, and where Toxiproxy does. */
  record Endpoints(HostPort forCoordinator, HostPort forProxies) {}
}

package dev.beforehand.faults.services;

import dev.beforehand.faults.locks.Address;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/**
 * Servers that replicate and fail over, as a test describes them. The harness starts them, puts
 * faults on them and on their links, and kills them. Each run and each failover gets a new cluster.
 */
public interface ServerCluster {
  /** Describes a new cluster, and starts nothing; most often a constructor. */
  interface Layout {
    ServerCluster describe(Setup setup) throws Exception;
  }

  /** What the harness gives a cluster. Servers are numbered from 0, as in {@link #members}. */
  interface Setup {
    /** An empty folder, which is deleted with the cluster. */
    Path folder(int server);

    /** A relay on loopback by which one server reaches a port of another. */
    Address link(int from, int to, Address port);

    /**
     * A relay on loopback by which all others reach a port of this server, for systems in which a
     * server has one address for all. {@link #callerOf} then says whose each connection is.
     */
    Address advertised(int server, Address port);
  }

  /** One server: a process or a container. */
  interface Member {
    /** Where it listens for clients. It stays the same when the server starts again. */
    Address clientAddress();

    /** Starts it, at first or after {@link #kill}, and does not wait for other servers. */
    void start() throws Exception;

    /** Kills it without warning, also if it is paused. Does nothing if it is not running. */
    void kill() throws Exception;

    void pause() throws Exception;

    void resume() throws Exception;
  }

  /** The servers, in the order in which they start and in which clients get their addresses. */
  List<? extends Member> members();

  /** Whether this server is now the primary, or leader. An exception counts as no. */
  boolean isPrimary(int server) throws Exception;

  /**
   * Whether the cluster could fail over now and lose nothing: it has a primary, and each replica
   * has caught up. An exception counts as no.
   */
  boolean isReady() throws Exception;

  /** Whether this server holds data. One that only watches, as a Sentinel does, is no replica. */
  default boolean holdsData(int server) {
    return true;
  }

  /**
   * The server that has opened a connection to an {@linkplain Setup#advertised advertised} address.
   * One that is not known counts as a replica.
   *
   * @param opening its first bytes, as ISO 8859-1
   */
  default OptionalInt callerOf(String opening) {
    return OptionalInt.empty();
  }
}

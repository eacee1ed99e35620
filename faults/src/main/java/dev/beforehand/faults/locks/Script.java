package dev.beforehand.faults.locks;

import dev.beforehand.faults.Fault;
import java.time.Duration;

/**
 * Steers the clients of a run step by step. Clients and servers are numbered from 0. A step that
 * does not end within the run's patience makes the run unknown. When the script returns, its faults
 * heal, holders release, and each live client takes one more turn.
 */
public interface Script {
  /** In place of a server: all of them. */
  int ALL = Fault.ANY;

  /** The steps of a scenario. */
  interface Steps {
    void play(Script script) throws InterruptedException;
  }

  /** A fault that lasts until it is healed. */
  interface Healable {
    void heal();
  }

  /** Something that the test does to its servers. */
  interface OwnFault {
    void apply() throws Exception;
  }

  /** The lease that clients ask for. */
  Duration lease();

  /** Asks for the lock, again after an error, and waits until it is granted. */
  void acquire(int client) throws InterruptedException;

  /** Asks for the lock without waiting. A client that is granted it reads the resource. */
  void request(int client);

  /** Like {@link #acquire}, for a shared hold of a {@link LockClient.ReadWrite}. */
  void acquireShared(int client) throws InterruptedException;

  /** Like {@link #request}, for a shared hold. */
  void requestShared(int client);

  /** Waits for a request to end, up to a limit, and tells whether the client holds the lock. */
  boolean await(int client, Duration limit) throws InterruptedException;

  /** Writes one more than the holder read, and releases the lock. */
  void finish(int client) throws InterruptedException;

  /** Lets time pass. */
  void sleep(Duration length) throws InterruptedException;

  /** Stalls a client, its renewals and its traffic. */
  Healable pause(int client) throws InterruptedException;

  /** Adds a latency in each direction. */
  Healable delay(int client, int server, Duration latency) throws InterruptedException;

  /** Holds all traffic back, and delivers it on healing. */
  Healable partition(int client, int server) throws InterruptedException;

  /** Discards all traffic. Healing closes the connections. */
  Healable lose(int client, int server) throws InterruptedException;

  /** Lets requests through and discards the replies. Healing closes the connections. */
  Healable loseReplies(int client, int server) throws InterruptedException;

  /** Closes a client's connections. */
  void reset(int client, int server) throws InterruptedException;

  /** Kills a client for good. */
  void kill(int client) throws InterruptedException;

  /** Sets a client's {@link ClientSetup#clock} forward, or back by a negative offset. */
  Healable skew(int client, Duration offset) throws InterruptedException;

  /** Restarts one server, of the cluster or through the hook, and waits until it is back. */
  void restart(int server) throws InterruptedException;

  /**
   * Applies a fault of your own to the servers, and waits for it.
   *
   * @param story how the report tells of it, such as "the database was failed over"
   */
  void fault(String story, OwnFault fault) throws InterruptedException;

  /**
   * Waits until a server that no fault is on is the primary, and gives its number. This step and
   * those below need a test that describes its cluster.
   */
  int primary() throws InterruptedException;

  /** Kills a server. Healing starts it again. */
  Healable killServer(int server) throws InterruptedException;

  /** Stops a server's process. Healing lets it go on. */
  Healable pauseServer(int server) throws InterruptedException;

  /** Holds back all traffic between a server and the other servers. Clients still reach it. */
  Healable cutOffServer(int server) throws InterruptedException;

  /** Holds back the traffic between the primary and its replicas. */
  Healable stallReplication() throws InterruptedException;

  /** Closes the connections between the primary and its replicas, and each new one. */
  Healable closeReplication() throws InterruptedException;
}

package dev.beforehand.faults.locks;

/** Restarts a lock server, for the fault {@code restart}. */
public interface RestartHook {
  /**
   * Kills a server, starts it again and waits until it answers.
   *
   * @param server its place among the servers, from 0
   * @return where it listens now, as {@code host:port}; a container's port may have changed
   */
  String restart(int server) throws Exception;
}

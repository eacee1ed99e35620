package dev.beforehand.examples.locks.servers;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.services.ServerCluster;
import java.nio.file.Path;
import java.util.List;

/** Makes a server of a command, as a process or as a container, and does not start it. */
public interface Launcher {
  Launcher PROCESSES =
      (folder, address, command) -> new Server(folder, address.port(), "", command);

  /**
   * The server of this command.
   *
   * @param folder where the command runs
   * @param address where it listens for clients
   */
  ServerCluster.Member server(Path folder, Address address, List<String> command);
}

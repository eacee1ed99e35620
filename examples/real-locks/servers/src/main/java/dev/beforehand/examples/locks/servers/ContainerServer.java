package dev.beforehand.examples.locks.servers;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.services.ServerCluster;
import java.nio.file.Path;
import java.util.List;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * A server of a cluster in a Testcontainers container. It is on the host's network, so that it
 * reaches the relays on loopback and keeps its port. Its data is in the cluster's folder.
 */
public final class ContainerServer implements ServerCluster.Member {
  private final GenericContainer<?> container;
  private final Address address;

  private ContainerServer(String image, Path folder, Address address, List<String> command) {
    this.address = address;
    container = new GenericContainer<>(image);
    container
        .withNetworkMode("host")
        .withFileSystemBind(folder.toString(), folder.toString(), BindMode.READ_WRITE)
        .withWorkingDirectory(folder.toString())
        .withCommand(command.toArray(String[]::new));
  }

  /** Runs each server's command in a container of this image. */
  public static Launcher of(String image) {
    return (folder, address, command) -> new ContainerServer(image, folder, address, command);
  }

  @Override
  public Address clientAddress() {
    return address;
  }

  @Override
  public void start() {
    container.waitingFor(Wait.forLogMessage(".*\\n", 1)).start();
  }

  /** Testcontainers stops a container with SIGKILL. */
  @Override
  public void kill() {
    container.stop();
  }

  @Override
  public void pause() {
    container.getDockerClient().pauseContainerCmd(container.getContainerId()).exec();
  }

  @Override
  public void resume() {
    container.getDockerClient().unpauseContainerCmd(container.getContainerId()).exec();
  }
}

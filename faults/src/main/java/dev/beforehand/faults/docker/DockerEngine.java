package dev.beforehand.faults.docker;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.NetworkSettings;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.net.NodeHost;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.ResourceReaper;

/**
 * Starts containers on a Docker network of their own. Closing it removes the network and the
 * containers.
 */
final class DockerEngine implements AutoCloseable {
  private static final String LABEL = "dev.beforehand.run";
  private static final long DEADLINE_SECONDS = 60;

  private final DockerClient client;
  private final String address;
  private final String publishedOn;
  private final String run = UUID.randomUUID().toString();
  private final Network network =
      Network.builder()
          .createNetworkCmdModifier(create -> create.withLabels(Map.of(LABEL, run)))
          .build();
  // Containers start side by side, but none while they are being removed.
  private final ReadWriteLock closeLock = new ReentrantReadWriteLock();
  private boolean closed;

  DockerEngine() {
    String host;
    InetAddress reached;
    try {
      client = DockerClientFactory.instance().client();
      host = DockerClientFactory.instance().dockerHostIpAddress();
      reached = InetAddress.getByName(host);
    } catch (RuntimeException | UnknownHostException e) {
      throw new InputException(
          "no Docker engine can be used; start one, name it in DOCKER_HOST, or take the runtime tcp ("
              + RootCause.describe(e)
              + ")");
    }
    address = reached.getHostAddress();
    publishedOn = PublishedAddress.of(reached, () -> isForwarded(host, reached));
  }

  /**
   * Whether the engine is in a desktop's virtual machine, and reached from a container. A plain
   * engine can be given the same name, for the gateway of its bridge.
   */
  private static boolean isForwarded(String host, InetAddress reached) {
    DockerClientFactory docker = DockerClientFactory.instance();
    if (String.valueOf(docker.getInfo().getOperatingSystem()).contains("Docker Desktop")) {
      return true;
    }
    return host.matches("host\\.\\w+\\.internal")
        && docker.client().listNetworksCmd().exec().stream()
            .flatMap(network -> Stream.ofNullable(network.getIpam().getConfig()))
            .flatMap(List::stream)
            .noneMatch(subnet -> reached.getHostAddress().equals(subnet.getGateway()));
  }

  /** Starts a container, with its port published on one address that is not public. */
  String start(String image, int port, Consumer<GenericContainer<?>> setUp) {
    closeLock.readLock().lock();
    try {
      if (closed) {
        throw new IllegalStateException("the runtime was closed");
      }
      PortBinding binding =
          new PortBinding(Ports.Binding.bindIp(publishedOn), ExposedPort.tcp(port));
      GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(image));
      container.withNetwork(network).withLabel(LABEL, run).withExposedPorts(port);
      container.withCreateContainerCmdModifier(
          create -> requireNonNull(create.getHostConfig()).withPortBindings(binding));
      setUp.accept(container);
      container.start();
      return container.getContainerId();
    } catch (RuntimeException e) {
      throw new InputException("the image " + image + " did not start: " + RootCause.describe(e));
    } finally {
      closeLock.readLock().unlock();
    }
  }

  /** Where a running container's port is reached. Both addresses may change with each start. */
  NodeHost.Endpoints endpoints(String container, int port) {
    CompletableFuture<NetworkSettings> answer = new CompletableFuture<>();
    call(
        docker ->
            answer.complete(docker.inspectContainerCmd(container).exec().getNetworkSettings()));
    NetworkSettings settings = answer.join();
    Ports.Binding published =
        requireNonNull(settings.getPorts().getBindings().get(ExposedPort.tcp(port)))[0];
    String inside = settings.getNetworks().values().iterator().next().getIpAddress();
    return new NodeHost.Endpoints(
        new HostPort(address, Integer.parseInt(published.getHostPortSpec())),
        new HostPort(requireNonNull(inside), port));
  }

  /** Unpacks a tar archive in a container. It has no deadline, since the engine may be far away. */
  void extract(InputStream archive, String container, String folder) {
    try {
      client
          .copyArchiveToContainerCmd(container)
          .withTarInputStream(archive)
          .withRemotePath(folder)
          .exec();
    } catch (RuntimeException e) {
      throw new InputException("cannot copy files to the Docker engine: " + RootCause.describe(e));
    }
  }

  /** Calls the engine, with the deadline that its client lacks. */
  void call(Consumer<DockerClient> call) {
    CompletableFuture.runAsync(
            () -> call.accept(client), task -> DaemonThreads.start("docker", task))
        .orTimeout(DEADLINE_SECONDS, TimeUnit.SECONDS)
        .join();
  }

  @Override
  public void close() {
    closeLock.writeLock().lock();
    try {
      closed = true;
      // As the JVM ends, the reaper may be removing the same containers, and does so under its
      // lock.
      synchronized (ResourceReaper.instance()) {
        call(this::removeContainers);
        call(this::removeNetwork);
      }
    } finally {
      closeLock.writeLock().unlock();
    }
  }

  private void removeContainers(DockerClient docker) {
    var containers =
        docker.listContainersCmd().withShowAll(true).withLabelFilter(Map.of(LABEL, run));
    List<CompletableFuture<Void>> removals =
        containers.exec().stream()
            .map(
                each ->
                    docker.removeContainerCmd(each.getId()).withForce(true).withRemoveVolumes(true))
            .map(
                removal ->
                    CompletableFuture.runAsync(
                        removal::exec, task -> DaemonThreads.start("docker", task)))
            .toList();
    removals.forEach(CompletableFuture::join);
  }

  private void removeNetwork(DockerClient docker) {
    docker
        .listNetworksCmd()
        .withFilter("label", List.of(LABEL + "=" + run))
        .exec()
        .forEach(each -> docker.removeNetworkCmd(each.getId()).exec());
  }
}

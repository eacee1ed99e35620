package dev.beforehand.faults.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.exception.ConflictException;
import com.github.dockerjava.api.model.Frame;
import dev.beforehand.faults.net.NodeHost;
import dev.beforehand.faults.net.NodeLaunchSpec;
import dev.beforehand.faults.net.NodeOutputRelay;
import dev.beforehand.faults.net.node.NodeServer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.WaitAllStrategy;

/** The container of one JVM. The engine pauses it, kills it and starts it again. */
final class NodeContainer implements NodeHost.NodeMachine {
  private static final int PORT = 7000;

  private final DockerEngine engine;
  private final String image;
  private final NodeLaunchSpec launchSpec;
  private final ClasspathVolume classpath;
  private final String secret;
  private final AtomicLong linesPassedOn = new AtomicLong();
  private volatile @Nullable String id;

  NodeContainer(
      DockerEngine engine,
      String image,
      NodeLaunchSpec launchSpec,
      ClasspathVolume classpath,
      String secret) {
    this.classpath = classpath;
    this.engine = engine;
    this.image = image;
    this.launchSpec = launchSpec;
    this.secret = secret;
  }

  @Override
  public NodeHost.Endpoints start() {
    if (id == null) {
      id = engine.start(image, PORT, this::setUp);
    } else {
      engine.call(docker -> docker.startContainerCmd(id()).exec());
    }
    NodeOutputRelay output = new NodeOutputRelay();
    engine.call(
        docker ->
            docker
                .logContainerCmd(id())
                .withStdOut(true)
                .withStdErr(true)
                .withFollowStream(true)
                .exec(new LogFollower(output)));
    output.awaitPort();
    return engine.endpoints(id(), PORT);
  }

  @Override
  public void pause() {
    engine.call(docker -> docker.pauseContainerCmd(id()).exec());
  }

  @Override
  public void resume() {
    engine.call(docker -> docker.unpauseContainerCmd(id()).exec());
  }

  @Override
  public void kill() {
    engine.call(
        docker -> {
          try {
            docker.killContainerCmd(id()).exec();
          } catch (ConflictException e) {
            // It has ended already.
          }
        });
  }

  private String id() {
    return requireNonNull(id);
  }

  private void setUp(GenericContainer<?> container) {

    container.withCreateContainerCmdModifier(create -> create.withEntrypoint("java"));
    container.withCommand(launchSpec.javaArguments().toArray(String[]::new));
    container
        .withEnv(NodeServer.SECRET, secret)
        .withEnv(NodeServer.CONTAINER_PORT, Integer.toString(PORT));
    classpath.mountIn(container);
    // Waits for nothing: every start, and not only this first one, waits for the node to print its
    // port.
    container.waitingFor(new WaitAllStrategy());
  }

  /** Follows the container's log, which begins with what its earlier JVMs printed. */
  private final class LogFollower extends ResultCallback.Adapter<Frame> {
    private final NodeOutputRelay output;
    private long lines;

    LogFollower(NodeOutputRelay output) {
      this.output = output;
    }

    @Override
    public void onNext(Frame line) {
      if (linesPassedOn.compareAndSet(lines, ++lines)) {
        output.line(new String(line.getPayload(), UTF_8).stripTrailing());
      }
    }

    @Override
    public void onError(Throwable failure) {
      onComplete();
    }

    @Override
    public void onComplete() {
      super.onComplete();
      output.end();
    }
  }
}

package dev.beforehand.faults.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.exception.ConflictException;
import com.github.dockerjava.api.model.Frame;
import dev.beforehand.faults.net.Host;
import dev.beforehand.faults.net.Node;
import dev.beforehand.faults.net.NodeOutput;
import dev.beforehand.faults.net.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.WaitAllStrategy;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.MountableFile;

/** The container of one JVM. The engine pauses it, kills it and starts it again. */
final class NodeContainer implements Host.Machine {
  private static final int PORT = 7000;
  private static final String FOLDER = "/beforehand";

  private final Engine engine;
  private final String image;
  private final Program program;
  private final String secret;
  private final AtomicLong linesPassedOn = new AtomicLong();
  private volatile @Nullable String id;

  NodeContainer(Engine engine, String image, Program program, String secret) {
    this.engine = engine;
    this.image = image;
    this.program = program;
    this.secret = secret;
  }

  @Override
  public Host.Doors start() {
    if (id == null) {
      id = engine.start(image, PORT, this::setUp);
    } else {
      engine.call(docker -> docker.startContainerCmd(id()).exec());
    }
    NodeOutput output = new NodeOutput();
    engine.call(
        docker ->
            docker
                .logContainerCmd(id())
                .withStdOut(true)
                .withStdErr(true)
                .withFollowStream(true)
                .exec(new Log(output)));
    output.awaitPort();
    return engine.doors(id(), PORT);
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
    List<Path> classpath = program.classpath();
    container.withCreateContainerCmdModifier(create -> create.withEntrypoint("java"));
    container.withCommand(program.javaArguments().toArray(String[]::new));
    container.withEnv(Node.SECRET, secret).withEnv(Node.CONTAINER_PORT, Integer.toString(PORT));
    container.withEnv(
        "CLASSPATH",
        IntStream.range(0, classpath.size())
            .mapToObj(i -> FOLDER + "/" + i)
            .collect(Collectors.joining(":")));
    container.withCopyToContainer(new Classpath(classpath), FOLDER);
    // Waits for nothing: every start, and not only this first one, waits for the node's word.
    container.waitingFor(new WaitAllStrategy());
  }

  /** A class path as one archive, since each copy is a slow call. Entries are named by number. */
  private record Classpath(List<Path> entries) implements Transferable {
    @Override
    public void transferTo(TarArchiveOutputStream archive, String folder) {
      for (int i = 0; i < entries.size(); i++) {
        MountableFile.forHostPath(entries.get(i), DEFAULT_DIR_MODE & 0777)
            .transferTo(archive, folder + "/" + i);
      }
    }

    @Override
    public long getSize() {
      return 0; // Only the archive of a single file asks.
    }
  }

  /** Follows the container's log, which begins with what its earlier JVMs printed. */
  private final class Log extends ResultCallback.Adapter<Frame> {
    private final NodeOutput output;
    private long lines;

    Log(NodeOutput output) {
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

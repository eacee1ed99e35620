package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.live.ProcessGroup;
import dev.beforehand.faults.net.node.NodeServer;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the nodes as child processes on loopback, and pauses and kills them with signals. */
public final class LocalProcessHost implements NodeHost {
  private static final String LOOPBACK = "127.0.0.1";

  private final NodeLaunchSpec launchSpec;
  private final Toxiproxy toxiproxy;
  private final Set<ProcessGroup> running = ConcurrentHashMap.newKeySet();
  private boolean closed;

  /** A host that closes this Toxiproxy with itself. */
  public LocalProcessHost(NodeLaunchSpec launchSpec, Toxiproxy toxiproxy) {
    this.launchSpec = launchSpec;
    this.toxiproxy = toxiproxy;
  }

  @Override
  public Toxiproxy toxiproxy() {
    return toxiproxy;
  }

  @Override
  public NodeMachine machine(String secret) {
    return new LocalJvm(secret);
  }

  @Override
  public synchronized void close() {
    closed = true;
    running.forEach(ProcessGroup::kill);
    toxiproxy.close();
  }

  private synchronized ProcessGroup launch(String secret) {
    if (closed) {
      throw new IllegalStateException("the runtime was closed");
    }
    List<String> command = new ArrayList<>(launchSpec.javaArguments());
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ProcessGroup jvm = new ProcessGroup(command, builder -> configure(builder, secret));

    running.add(jvm);
    return jvm;
  }

  private void configure(ProcessBuilder builder, String secret) {
    Map<String, String> environment = builder.redirectErrorStream(true).environment();
    // Options meant for the harness, such as a debugger or another collector, would clash.
    environment.keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    environment.put(NodeServer.SECRET, secret);
    List<String> classpath = launchSpec.classpath().stream().map(Path::toString).toList();
    environment.put("CLASSPATH", String.join(File.pathSeparator, classpath));
  }

  private static void relay(Process process, NodeOutputRelay output) {
    try (BufferedReader reader = process.inputReader()) {
      reader.lines().forEach(output::line);
    } catch (IOException | UncheckedIOException e) {
      // Killing a process closes its output.
    }
    output.end();
  }

  private final class LocalJvm implements NodeMachine {
    private final String secret;
    private volatile @Nullable ProcessGroup process;

    LocalJvm(String secret) {
      this.secret = secret;
    }

    @Override
    public Endpoints start() {
      ProcessGroup started = launch(secret);
      process = started;
      NodeOutputRelay output = new NodeOutputRelay();
      DaemonThreads.start("output", () -> relay(started.leader(), output));
      HostPort address = new HostPort(LOOPBACK, output.awaitPort());
      return new Endpoints(address, address);
    }

    @Override
    public void pause() {
      requireNonNull(process).pause();
    }

    @Override
    public void resume() {
      requireNonNull(process).resume();
    }

    @Override
    public void kill() {
      requireNonNull(process).kill();
      running.remove(process);
    }
  }
}

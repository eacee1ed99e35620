package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.net.node.NodeServer;
import dev.beforehand.faults.run.ChildProcesses;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the nodes as child processes on loopback, and pauses and kills them with signals. */
public final class LocalProcessHost implements NodeHost {
  private static final String LOOPBACK = "127.0.0.1";

  private static final long DEADLINE_SECONDS = 120;

  private final NodeLaunchSpec launchSpec;
  private final Toxiproxy toxiproxy;
  private final Set<Process> running = new HashSet<>();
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
    running.forEach(ChildProcesses::kill);
    toxiproxy.close();
  }

  private synchronized Process launch(String secret) {
    if (closed) {
      throw new IllegalStateException("the runtime was closed");
    }
    List<String> command = new ArrayList<>(launchSpec.javaArguments());
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ProcessBuilder builder = ChildProcesses.command(command).redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    // Options meant for the harness, such as a debugger or another collector, would clash.
    environment.keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    environment.put(NodeServer.SECRET, secret);
    List<String> classpath = launchSpec.classpath().stream().map(Path::toString).toList();
    environment.put("CLASSPATH", String.join(File.pathSeparator, classpath));
    Process process = ChildProcesses.start(builder);
    running.removeIf(old -> !old.isAlive());
    running.add(process);
    return process;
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
    private volatile @Nullable Process process;

    LocalJvm(String secret) {
      this.secret = secret;
    }

    @Override
    public Endpoints start() {
      Process started = launch(secret);
      process = started;
      NodeOutputRelay output = new NodeOutputRelay();
      DaemonThreads.start("output", () -> relay(started, output));
      Address address = new Address(LOOPBACK, output.awaitPort());
      return new Endpoints(address, address);
    }

    @Override
    public void pause() {
      signal("STOP");
    }

    @Override
    public void resume() {
      signal("CONT");
    }

    @Override
    public void kill() {
      ChildProcesses.kill(requireNonNull(process));
    }

    private void signal(String name) {
      Process target = requireNonNull(process);
      String kill = "kill -s " + name + " " + target.pid();
      if (!target.isAlive() || exitStatus(kill) != 0) {
        throw new IllegalStateException("'" + kill + "' failed");
      }
    }

    private static int exitStatus(String command) {
      Process shell = ChildProcesses.start(new ProcessBuilder("/bin/sh", "-c", command));
      return shell.onExit().orTimeout(DEADLINE_SECONDS, TimeUnit.SECONDS).join().exitValue();
    }
  }
}

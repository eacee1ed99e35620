package dev.beforehand.faults.net;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.live.ExitHook;
import dev.beforehand.faults.net.wire.WireCodec;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Traits;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The runtime that runs scenarios on real processes, one run at a time. */
public final class RealProcessRunner implements Runner {
  /** The most processes of a real run: each is a JVM, and each pair has two proxies. */
  public static final int MAX_NODES = 32;

  private static final int ATTEMPTS = 3;

  /** How a scenario's times become real ones. */
  public enum Speed {
    /** As they are, for measuring. */
    AS_PLANNED,
    /** In slow motion, so that a short load meets its faults as planned. */
    SLOWED
  }

  private final NodeHost host;
  private final NodeLaunchSpec launchSpec;
  private final Speed speed;
  private final Path file;
  private final NodePool pool;
  private final ExitHook atExit;
  // Held while the file is rewritten. The shutdown hook takes it and never gives it back.
  private final Semaphore fileLock = new Semaphore(1);
  private volatile boolean exiting;
  private @Nullable String broken;

  /**
   * A runner that closes the host with itself.
   *
   * @param file where the history of the latest run is, up to the moment
   */
  public RealProcessRunner(NodeHost host, NodeLaunchSpec launchSpec, Speed speed, Path file) {
    this.host = host;
    this.launchSpec = launchSpec;
    this.speed = speed;
    this.file = file;
    this.pool = new NodePool(host, new WireCodec(launchSpec.loader()));
    this.atExit = new ExitHook(this::abandon);
  }

  /** Fails unless a real run may have this many processes. */
  public static void requireNodes(int nodes) {
    if (nodes > MAX_NODES) {
      throw new InputException("a real run may have at most " + MAX_NODES + " processes");
    }
  }

  @Override
  public synchronized Run run(Scenario scenario, Header header) {
    requireNodes(scenario.nodes());
    try {
      if (broken == null) {
        return runInTime(scenario, header);
      }
    } catch (ToxiproxyException | CompletionException e) {
      if (e.getCause() instanceof InputException setting) {
        throw setting;
      }
      // Each later run would only wait for the same deadline.
      broken = "the run could not be set up: " + reason(e);
    } finally {
      // While the JVM exits, failures are its own doing, and must not be reported.
      while (exiting) {
        LockSupport.park();
      }
    }
    return new Run(
        History.builder().header(header).end(Ending.UNSETTLED).build(),
        null,
        RunDoubt.incomplete(broken));
  }

  @Override
  public void close() {
    if (atExit.withdraw()) {
      release();
    }
  }

  static String reason(Throwable failure) {
    if (failure instanceof TimeoutException) {
      return "a process or the container engine did not answer in time";
    }
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null
        ? reason(cause)
        : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }

  /** Where exclusion rests on time, a run that the machine held up is made again, more slowly. */
  private Run runInTime(Scenario scenario, Header header) {
    Traits traits = launchSpec.function().traits();
    int slowdown =
        speed == Speed.AS_PLANNED ? 1 : TimeScale.slowdownFor(launchSpec.function(), scenario);
    for (int attempt = 1; ; attempt++) {
      Run run;
      long late;
      try (RunResources resources = new RunResources(host.toxiproxy(), pool, scenario, slowdown)) {
        List<NodeIncarnation> nodes =
            IntStream.range(0, scenario.nodes()).mapToObj(resources::assign).toList();
        try (HistoryAssembler assembler =
            begin(header.with("slowdown", slowdown), scenario.nodes())) {
          RunCoordinator coordinator =
              new RunCoordinator(resources, traits, speed == Speed.SLOWED, assembler);
          run = coordinator.run(nodes);
          late = coordinator.lateNanos();
          save(assembler, run.history());
        }
      }
      if (speed == Speed.AS_PLANNED
          || !traits.isTimed()
          || TimeScale.tolerates(late, run.history())) {

        return run;
      }
      RunDoubt earlier = run.doubt();
      if (attempt == ATTEMPTS || earlier != null) {
        String reason =
            (earlier == null ? "" : earlier.reason() + "; ")
                + "exclusion rests on time, and this machine held a process up for "
                + Durations.format(late * slowdown);
        return new Run(run.history(), null, RunDoubt.untrustedTiming(reason));
      }
      slowdown *= 3;
    }
  }

  private HistoryAssembler begin(Header header, int nodes) {
    fileLock.acquireUninterruptibly();
    try {
      return new HistoryAssembler(header, nodes, file);
    } finally {
      fileLock.release();
    }
  }

  private void save(HistoryAssembler assembler, History history) {
    fileLock.acquireUninterruptibly();
    try {
      assembler.save(history);
    } finally {
      fileLock.release();
    }
  }

  private void abandon() {
    exiting = true;
    fileLock.acquireUninterruptibly();
    release();
    if (file.toFile().length() > 0) {
      System.err.println("beforehand: stopped; the history so far is in " + file);
    }
  }

  private void release() {
    try {
      host.close();
    } catch (ToxiproxyException | CompletionException e) {
      System.err.println("beforehand: proxies or containers may be left: " + reason(e));
    }
  }
}

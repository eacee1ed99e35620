package dev.beforehand.faults.services.session;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.ExitHook;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The servers of a user's {@link ServerCluster}, from their start until they are killed. */
final class RunningCluster implements AutoCloseable {
  final ClusterLinks links = new ClusterLinks();
  private final Duration limit;
  private final ExitHook atExit = new ExitHook(this::destroy);
  private volatile @Nullable ServerCluster description;
  private volatile List<ServerCluster.Member> members = List.of();
  private boolean destroyed;

  /** A cluster that may take this long for each step. */
  RunningCluster(Duration limit) {
    this.limit = limit;
  }

  /**
   * Starts the servers, and waits until they are ready.
   *
   * @throws InputException if they do not get there, or faults could not reach their links
   */
  void start(ServerCluster.Layout layout) throws InterruptedException {
    try {
      ServerCluster described =
          UserTask.call("describing the cluster", limit, () -> layout.describe(links));
      description = described;
      members = List.copyOf(described.members());
      links.identifyCallersBy(described::callerOf);
      ServiceSettings.require(members.size() >= 2, "a cluster has at least two servers");
      for (int server = 0; server < members.size(); server++) {
        steer("starting", server, ServerCluster.Member::start);
      }
      awaitReady();
    } catch (IncompleteRunException e) {
      throw new InputException("the cluster did not start: " + e.getMessage());
    }
    ServiceSettings.require(
        links.hasCarried(this::holdsData),
        "the servers do not talk through the links of their ServerCluster.Setup, so no fault would reach replication");
  }

  List<Address> addresses() {
    return members.stream().map(ServerCluster.Member::clientAddress).toList();
  }

  boolean holdsData(int server) {
    return requireNonNull(description).holdsData(server);
  }

  /** Something to do to one server. */
  interface Command {
    void on(ServerCluster.Member member) throws Exception;
  }

  void steer(String verb, int server, Command command) throws InterruptedException {
    UserTask.run(verb + " server " + server, limit, () -> command.on(members.get(server)));
  }

  void awaitReady() throws InterruptedException {
    UserTask.poll(
        "the wait for the cluster to be ready",
        limit,
        List.of(requireNonNull(description)::isReady));
  }

  /** Waits until one of the servers that are accepted is the primary, and gives its number. */
  int awaitPrimary(IntPredicate candidates) throws InterruptedException {
    ServerCluster described = requireNonNull(description);
    List<Callable<Boolean>> questions =
        IntStream.range(0, members.size())
            .<Callable<Boolean>>mapToObj(
                server ->
                    () ->
                        candidates.test(server) && holdsData(server) && described.isPrimary(server))
            .toList();
    return UserTask.poll("the wait for a primary", limit, questions);
  }

  @Override
  public void close() {
    destroy();
    atExit.withdraw();
  }

  private synchronized void destroy() {
    if (destroyed) {
      return;
    }
    destroyed = true;
    boolean interrupted = Thread.interrupted();
    links.refuse((from, to) -> true);
    for (int server = 0; server < members.size(); server++) {
      try {
        steer("killing", server, ServerCluster.Member::kill);
      } catch (IncompleteRunException e) {
        System.err.println("beforehand: " + e.getMessage());
      } catch (InterruptedException e) {
        interrupted = true;
        server--;
      }
    }
    links.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

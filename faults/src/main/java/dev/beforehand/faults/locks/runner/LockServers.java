package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.Stopwatch;
import dev.beforehand.faults.locks.RestartHook;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where the lock's servers listen, which a restart may change. */
public final class LockServers {
  private static final int CONNECT_MILLIS = 10_000;

  private final List<HostPort> addresses;
  private final @Nullable RestartHook hook;
  // The hook restarts one server at a time.
  private final Object restarting = new Object();

  public LockServers(LockRunSettings setup) {
    addresses = new CopyOnWriteArrayList<>(setup.targets());
    hook = setup.restart();
  }

  /** Opens a proxy from a client to each server, and returns their addresses. */
  List<HostPort> openProxies(int client, ProxyGroup network) {
    return IntStream.range(0, addresses.size())
        .mapToObj(server -> network.open(client, server, addresses.get(server)))
        .toList();
  }

  /** A proxy takes connections whether its server is there or not, so this asks the servers. */
  public void requireReachable() {
    for (HostPort server : addresses) {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(server.host(), server.port()), CONNECT_MILLIS);
      } catch (IOException e) {
        throw new InputException(
            "cannot reach the lock server at " + server + ": " + RootCause.describe(e));
      }
    }
  }

  RestartHook requireHook() {
    if (hook == null) {
      throw new InputException("the fault restart needs a hook that restarts a server: onRestart");
    }
    return hook;
  }

  /** Restarts a server, and leads the proxies to it if it has moved. */
  void restart(int server, ProxyGroup network, Duration limit) throws InterruptedException {
    FutureTask<HostPort> restart =
        new FutureTask<>(() -> HostPort.parse(requireHook().restart(server)));
    String problem = "the fault restart could not be applied: the hook ";
    synchronized (restarting) {
      DaemonThreads.start("restart", restart);
      try {
        HostPort now = Stopwatch.await(restart, limit);
        if (!now.equals(addresses.set(server, now))) {
          network.proxies((from, to) -> to == server).forEach(proxy -> proxy.redirect(now));
        }
      } catch (ExecutionException e) {
        throw new IncompleteRunException(problem + "failed with " + RootCause.describe(e));
      } catch (TimeoutException e) {
        throw new IncompleteRunException(
            problem + "did not return in " + Durations.format(limit.toNanos()));
      } finally {
        restart.cancel(true);
      }
    }
  }
}

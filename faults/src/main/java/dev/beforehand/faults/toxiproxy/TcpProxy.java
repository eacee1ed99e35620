package dev.beforehand.faults.toxiproxy;

import eu.rekawek.toxiproxy.Proxy;
import eu.rekawek.toxiproxy.ToxiproxyClient;
import eu.rekawek.toxiproxy.model.Toxic;
import eu.rekawek.toxiproxy.model.ToxicList;
import eu.rekawek.toxiproxy.model.toxic.Latency;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One proxy, and the faults on it. Connecting to it succeeds even when its target is down. Safe for
 * several threads; a call that fails or runs late throws {@link ToxiproxyException}.
 */
public final class TcpProxy implements AutoCloseable {
  private static final long HOLD_MILLIS = Duration.ofDays(1).toMillis();

  /** Port 0 takes no connection. */
  private static final String NOWHERE = "127.0.0.1:0";

  private final ToxiproxyClient client;
  private final DeadlineExecutor executor;
  private final String name;
  private final List<ActiveToxic> activeToxics = new ArrayList<>();
  private final Map<ProxyDirection, LatencySetting> lags = new EnumMap<>(ProxyDirection.class);
  private final Map<ProxyDirection, Latency> latencies = new EnumMap<>(ProxyDirection.class);
  private String target;
  private Proxy proxy;
  private int named;
  private volatile boolean closed;

  private record LatencySetting(long millis, long jitterMillis) {}

  private interface ToxicFactory {
    Toxic add(ToxicList toxics, String name) throws IOException;
  }

  TcpProxy(
      ToxiproxyClient client,
      DeadlineExecutor executor,
      String name,
      String listenHost,
      String target) {
    this.client = client;
    this.executor = executor;
    this.name = name;
    this.target = target;
    proxy =
        executor.get("create a proxy", () -> client.createProxy(name, listenHost + ":0", target));
  }

  /** The port to connect to. It stays the same. */
  public synchronized int port() {
    String listen = proxy.getListen();
    return Integer.parseInt(listen.substring(listen.lastIndexOf(':') + 1));
  }

  /**
   * From now on bytes take this long, give or take the jitter, in whole milliseconds. They keep
   * their order. A change hurries on the one chunk that is next.
   */
  public synchronized void latency(ProxyDirection direction, Duration latency, Duration jitter) {
    LatencySetting lag = new LatencySetting(latency.toMillis(), jitter.toMillis());
    if (!lag.equals(lags.put(direction, lag))) {
      executor.run("set a latency", () -> apply(direction, lag));
    }
  }

  /** Holds bytes back, and delivers them in order once it is removed. */
  public ActiveToxic hold(ProxyDirection direction) {
    return add((toxics, id) -> toxics.latency(id, direction.stream(), HOLD_MILLIS));
  }

  /** Discards bytes. Removing it closes the connections. */
  public ActiveToxic blackhole(ProxyDirection direction) {
    return add((toxics, id) -> toxics.timeout(id, direction.stream(), 0));
  }

  /** Limits each connection to this rate, in whole kilobytes a second and at least one. */
  public ActiveToxic bandwidth(ProxyDirection direction, long bytesPerSecond) {
    long kilobytes = Math.max(1, bytesPerSecond / 1000);
    return add((toxics, id) -> toxics.bandwidth(id, direction.stream(), kilobytes));
  }

  /** Ends each connection as soon as it carries bytes this way, and drops them. */
  public ActiveToxic reset(ProxyDirection direction) {
    return add((toxics, id) -> toxics.resetPeer(id, direction.stream(), 0));
  }

  /** Drops all connections and the bytes on their way. The port and the faults stay. */
  public synchronized void recreate() {
    recreate(target);
  }

  /** As {@link #recreate()}, and leads to another {@code host:port} from now on. */
  public synchronized void recreate(String newTarget) {
    if (closed) {
      throw new ToxiproxyException("the proxy was closed", null);
    }
    target = newTarget;
    executor.run(
        "recreate a proxy",
        () -> {
          proxy.delete();
          // No byte may pass before the faults are back.
          proxy = client.createProxy(name, proxy.getListen(), NOWHERE);
          latencies.clear();
          for (Map.Entry<ProxyDirection, LatencySetting> lag : lags.entrySet()) {
            apply(lag.getKey(), lag.getValue());
          }
          for (ActiveToxic added : activeToxics) {
            added.install();
          }
          proxy.setUpstream(newTarget);
        });
  }

  /** Deletes the proxy. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      executor.run("delete a proxy", proxy::delete);
    }
  }

  boolean isClosed() {
    return closed;
  }

  private void apply(ProxyDirection direction, LatencySetting lag) throws IOException {
    Latency toxic = latencies.get(direction);
    if (toxic == null) {
      toxic = proxy.toxics().latency(nextName(), direction.stream(), lag.millis());
      latencies.put(direction, toxic);
      addSpacer(toxic);
    }
    if (toxic.getLatency() != lag.millis()) {
      toxic.setLatency(lag.millis());
    }
    if (toxic.getJitter() != lag.jitterMillis()) {
      toxic.setJitter(lag.jitterMillis());
    }
  }

  private synchronized ActiveToxic add(ToxicFactory factory) {
    ActiveToxic added = new ActiveToxic(factory);
    executor.run("add a toxic", added::install);
    activeToxics.add(added);
    return added;
  }

  /** A toxic lets a chunk go when the one behind it comes or goes, so an idle one stands there. */
  private Toxic addSpacer(Toxic before) throws IOException {
    return proxy.toxics().slowClose(nextName(), before.getStream(), 0);
  }

  private String nextName() {
    return "toxic-" + named++;
  }

  /** A fault on a route, until it is removed. */
  public final class ActiveToxic {
    private final ToxicFactory factory;
    private List<Toxic> parts = List.of();

    private ActiveToxic(ToxicFactory factory) {
      this.factory = factory;
    }

    /**
     * Ends the fault and delivers what it held. Toxiproxy stalls on this if bytes are held for a
     * receiver that is gone: then use {@link #removeAndDisconnect}, or {@link TcpProxy#recreate()}
     * first.
     */
    public void remove() {
      synchronized (TcpProxy.this) {
        if (activeToxics.remove(this)) {
          for (Toxic part : parts) {
            executor.run("remove a toxic", part::remove);
          }
        }
      }
    }

    /** Ends the fault by dropping the route's connections and all that is held. */
    public void removeAndDisconnect() {
      synchronized (TcpProxy.this) {
        if (activeToxics.remove(this)) {
          recreate();
        }
      }
    }

    private void install() throws IOException {
      Toxic toxic = factory.add(proxy.toxics(), nextName());
      parts = List.of(toxic, addSpacer(toxic));
    }
  }
}

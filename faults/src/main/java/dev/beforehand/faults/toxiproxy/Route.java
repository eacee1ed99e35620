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
public final class Route implements AutoCloseable {
  private static final long HOLD_MILLIS = Duration.ofDays(1).toMillis();

  /** Port 0 takes no connection. */
  private static final String NOWHERE = "127.0.0.1:0";

  private final ToxiproxyClient client;
  private final Calls calls;
  private final String name;
  private final List<Toxin> toxins = new ArrayList<>();
  private final Map<Direction, Lag> lags = new EnumMap<>(Direction.class);
  private final Map<Direction, Latency> latencies = new EnumMap<>(Direction.class);
  private String target;
  private Proxy proxy;
  private int named;
  private volatile boolean closed;

  private record Lag(long millis, long jitterMillis) {}

  private interface Recipe {
    Toxic add(ToxicList toxics, String name) throws IOException;
  }

  Route(ToxiproxyClient client, Calls calls, String name, String listenHost, String target) {
    this.client = client;
    this.calls = calls;
    this.name = name;
    this.target = target;
    proxy = calls.get("create a proxy", () -> client.createProxy(name, listenHost + ":0", target));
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
  public synchronized void latency(Direction direction, Duration latency, Duration jitter) {
    Lag lag = new Lag(latency.toMillis(), jitter.toMillis());
    if (!lag.equals(lags.put(direction, lag))) {
      calls.run("set a latency", () -> apply(direction, lag));
    }
  }

  /** Holds bytes back, and delivers them in order once it is removed. */
  public Toxin hold(Direction direction) {
    return add((toxics, id) -> toxics.latency(id, direction.stream(), HOLD_MILLIS));
  }

  /** Discards bytes. Removing it closes the connections. */
  public Toxin blackhole(Direction direction) {
    return add((toxics, id) -> toxics.timeout(id, direction.stream(), 0));
  }

  /** Limits each connection to this rate, in whole kilobytes a second and at least one. */
  public Toxin bandwidth(Direction direction, long bytesPerSecond) {
    long kilobytes = Math.max(1, bytesPerSecond / 1000);
    return add((toxics, id) -> toxics.bandwidth(id, direction.stream(), kilobytes));
  }

  /** Ends each connection as soon as it carries bytes this way, and drops them. */
  public Toxin reset(Direction direction) {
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
    calls.run(
        "recreate a proxy",
        () -> {
          proxy.delete();
          // No byte may pass before the faults are back.
          proxy = client.createProxy(name, proxy.getListen(), NOWHERE);
          latencies.clear();
          for (Map.Entry<Direction, Lag> lag : lags.entrySet()) {
            apply(lag.getKey(), lag.getValue());
          }
          for (Toxin toxin : toxins) {
            toxin.install();
          }
          proxy.setUpstream(newTarget);
        });
  }

  /** Deletes the proxy. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      calls.run("delete a proxy", proxy::delete);
    }
  }

  boolean isClosed() {
    return closed;
  }

  private void apply(Direction direction, Lag lag) throws IOException {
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

  private synchronized Toxin add(Recipe recipe) {
    Toxin toxin = new Toxin(recipe);
    calls.run("add a toxic", toxin::install);
    toxins.add(toxin);
    return toxin;
  }

  /** A toxic lets a chunk go when the one behind it comes or goes, so an idle one stands there. */
  private Toxic addSpacer(Toxic before) throws IOException {
    return proxy.toxics().slowClose(nextName(), before.getStream(), 0);
  }

  private String nextName() {
    return "toxic-" + named++;
  }

  /** A fault on a route, until it is removed. */
  public final class Toxin {
    private final Recipe recipe;
    private List<Toxic> parts = List.of();

    private Toxin(Recipe recipe) {
      this.recipe = recipe;
    }

    /**
     * Ends the fault and delivers what it held. Toxiproxy stalls on this if bytes are held for a
     * receiver that is gone: then use {@link #cut}, or {@link Route#recreate()} first.
     */
    public void remove() {
      synchronized (Route.this) {
        if (toxins.remove(this)) {
          for (Toxic part : parts) {
            calls.run("remove a toxic", part::remove);
          }
        }
      }
    }

    /** Ends the fault by dropping the route's connections and all that is held. */
    public void cut() {
      synchronized (Route.this) {
        if (toxins.remove(this)) {
          recreate();
        }
      }
    }

    private void install() throws IOException {
      Toxic toxic = recipe.add(proxy.toxics(), nextName());
      parts = List.of(toxic, addSpacer(toxic));
    }
  }
}

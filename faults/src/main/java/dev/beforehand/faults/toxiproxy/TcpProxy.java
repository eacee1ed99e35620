package dev.beforehand.faults.toxiproxy;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.histories.util.Durations;
import eu.rekawek.toxiproxy.Proxy;
import eu.rekawek.toxiproxy.ToxiproxyClient;
import eu.rekawek.toxiproxy.model.Toxic;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import eu.rekawek.toxiproxy.model.ToxicList;
import eu.rekawek.toxiproxy.model.toxic.Latency;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One proxy of a Toxiproxy server. A method that begins a fault returns what heals it, and faults
 * may overlap. Connecting to a proxy succeeds even when its target is down. Safe for several
 * threads; a call that fails or runs late throws {@link ToxiproxyException}.
 */
public final class TcpProxy implements AutoCloseable {
  private static final long HOLD_NANOS = Duration.ofDays(1).toNanos();

  /** Port 0 takes no connection. */
  private static final String NOWHERE = "127.0.0.1:0";

  private final ToxiproxyClient client;
  private final DeadlineExecutor executor;
  private final String name;
  private final List<ActiveToxic> activeToxics = new ArrayList<>();
  private final Map<ToxicDirection, SummedLatency> delays = new EnumMap<>(ToxicDirection.class);
  private final Map<ToxicDirection, SummedLatency> holds = new EnumMap<>(ToxicDirection.class);
  private HostPort target;
  private @Nullable Proxy proxy;
  private int named;
  private volatile boolean closed;

  private interface ToxicFactory {
    Toxic add(ToxicList toxics, String name) throws IOException;
  }

  TcpProxy(
      ToxiproxyClient client,
      DeadlineExecutor executor,
      String name,
      String host,
      HostPort target) {
    this.client = client;
    this.executor = executor;
    this.name = name;
    this.target = target;
    executor.run(
        "create a proxy", () -> proxy = client.createProxy(name, host + ":0", target.toString()));
  }

  /** Where to connect to. It stays the same. */
  public synchronized HostPort address() {
    return HostPort.parse(proxy().getListen());
  }

  /**
   * Makes bytes take this much longer, give or take the jitter; they keep their order. The sum of
   * all delays is rounded to milliseconds. When it changes, the next chunk passes at once.
   */
  public synchronized Runnable delay(ToxicDirection direction, long nanos, long jitterNanos) {
    return delays.computeIfAbsent(direction, SummedLatency::new).add(nanos, jitterNanos);
  }

  /**
   * Holds bytes back, and delivers them in order on healing. This is a day's latency that is later
   * set to 0: removing a toxic stalls Toxiproxy if it holds bytes for a receiver that has hung up.
   */
  public synchronized Runnable hold(ToxicDirection direction) {
    return holds.computeIfAbsent(direction, SummedLatency::new).add(HOLD_NANOS, 0);
  }

  /** Discards bytes. Healing closes the connections, as their streams have gaps. */
  public Runnable blackhole(ToxicDirection direction) {
    return activate((toxics, id) -> toxics.timeout(id, direction, 0))::removeAndDisconnect;
  }

  /** Limits each connection to this rate, in whole kilobytes a second and at least one. */
  public Runnable bandwidth(ToxicDirection direction, long bytesPerSecond) {
    long kilobytes = Math.max(1, bytesPerSecond / 1000);
    return activate((toxics, id) -> toxics.bandwidth(id, direction, kilobytes))::remove;
  }

  /** Drops all connections, and resets each later one as soon as it sends a byte. */
  public void disconnectForGood() {
    activate((toxics, id) -> toxics.resetPeer(id, ToxicDirection.UPSTREAM, 0));
    disconnect();
  }

  /** Drops all connections and the bytes on their way. The address and the faults stay. */
  public synchronized void disconnect() {
    redirect(target);
  }

  /** Drops all connections, and leads new ones to another target. */
  public synchronized void redirect(HostPort newTarget) {
    if (closed) {
      throw new ToxiproxyException("the proxy was closed", null);
    }
    target = newTarget;
    executor.run(
        "recreate a proxy",
        () -> {
          proxy().delete();
          // No byte may pass before the faults are back.
          proxy = client.createProxy(name, proxy().getListen(), NOWHERE);
          for (ActiveToxic toxic : activeToxics) {
            toxic.install();
          }
          proxy().setUpstream(newTarget.toString());
        });
  }

  /** Deletes the proxy. Healing its faults does nothing from now on. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      activeToxics.clear();
      executor.run("delete a proxy", proxy()::delete);
    }
  }

  boolean isClosed() {
    return closed;
  }

  private Proxy proxy() {
    return requireNonNull(proxy);
  }

  /** One latency toxic whose value is the sum of the faults that share it. */
  private final class SummedLatency {
    private final ToxicDirection direction;
    private @Nullable Latency toxic;
    private long nanos;
    private long jitterNanos;

    SummedLatency(ToxicDirection direction) {
      this.direction = direction;
    }

    Runnable add(long more, long moreJitter) {
      change(more, moreJitter);
      return () -> change(-more, -moreJitter);
    }

    private void change(long more, long moreJitter) {
      synchronized (TcpProxy.this) {
        nanos += more;
        jitterNanos += moreJitter;
        if (toxic == null) {
          activate(this::install);
        } else if (!closed) {
          executor.run("set a latency", () -> update(requireNonNull(toxic)));
        }
      }
    }

    private Toxic install(ToxicList toxics, String id) throws IOException {
      toxic = toxics.latency(id, direction, millis(nanos));
      update(toxic);
      return toxic;
    }

    /** Each change lets one chunk pass at once, so none is made without need. */
    private void update(Latency latency) throws IOException {
      if (latency.getLatency() != millis(nanos)) {
        latency.setLatency(millis(nanos));
      }
      if (latency.getJitter() != millis(jitterNanos)) {
        latency.setJitter(millis(jitterNanos));
      }
    }

    /** The cap keeps a second hold from changing the toxic, which would let a chunk pass. */
    private static long millis(long nanos) {
      return Math.round((double) Math.min(nanos, HOLD_NANOS) / Durations.MILLISECOND);
    }
  }

  private synchronized ActiveToxic activate(ToxicFactory factory) {
    ActiveToxic toxic = new ActiveToxic(factory);
    executor.run("add a toxic", toxic::install);
    activeToxics.add(toxic);
    return toxic;
  }

  /** A toxic that is installed again whenever the proxy is recreated, until it is removed. */
  private final class ActiveToxic {
    private final ToxicFactory factory;
    private List<Toxic> parts = List.of();

    ActiveToxic(ToxicFactory factory) {
      this.factory = factory;
    }

    /** A toxic lets a chunk pass when the next toxic comes or goes, so an idle one follows it. */
    void install() throws IOException {
      ToxicList toxics = proxy().toxics();
      Toxic toxic = factory.add(toxics, "toxic-" + named++);
      parts = List.of(toxic, toxics.slowClose("toxic-" + named++, toxic.getStream(), 0));
    }

    void remove() {
      synchronized (TcpProxy.this) {
        if (activeToxics.remove(this)) {
          parts.forEach(part -> executor.run("remove a toxic", part::remove));
        }
      }
    }

    void removeAndDisconnect() {
      synchronized (TcpProxy.this) {
        if (activeToxics.remove(this)) {
          disconnect();
        }
      }
    }
  }
}

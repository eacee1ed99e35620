package dev.beforehand.faults.services.cuts;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.proxy.Relay.Connection;
import dev.beforehand.faults.proxy.Relay.Flow;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.util.TextFormat;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Counts the exchanges in a client's relay, makes one cut, and tells what the client sends
 * afterwards.
 */
public final class ExchangeCutter implements Relay.Tap {
  /** Hears of the cut and its sequel, on the relay's threads. */
  interface Listener {
    /** The cut is being made, and all traffic is held until {@code heal} is run. */
    void cut(String bytes, Runnable heal);

    /** A request is about to reach the server, after the cut. */
    void delivering(String clause, String bytes);
  }

  /** How long a call's traffic may go on after it has returned. */
  public static final long AFTER_CALL_MILLIS = 40;

  /**
   * Starting drivers is most of a case's work. With few cases doing so at once, a slow machine gets
   * fewer cases side by side, and not drivers that time out and are started again.
   */
  private static final Semaphore CONNECTING =
      new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors()), true);

  private static final long QUIET_MILLIS = 150;
  private static final int MAX_QUIET_WAITS = 7;

  private final Relay relay;
  private final String key;
  private final Map<Connection, Flow> lastFlow = new HashMap<>();
  private final Set<Connection> warm = new HashSet<>();
  private final List<Exchange> exchanges = new ArrayList<>();
  private @Nullable Target target;
  private @Nullable Connection chosen;
  private byte[] request = new byte[0];
  private boolean made;

  /**
   * The cut to make.
   *
   * @param byShape whether to pass over exchanges that the rehearsal did not have in that place,
   *     such as pings
   */
  record Target(Cut cut, Rehearsal rehearsal, boolean byShape, Listener listener) {}

  private ExchangeCutter(Relay relay, String key) {
    this.relay = relay;
    this.key = key;
    relay.tap(this);
  }

  /**
   * Connects and checks a client for each lease, and gives the cutter of the first, the victim.
   *
   * @throws InputException if a client cannot use the service
   */
  public static ExchangeCutter connect(ServiceSession<?> session, List<Duration> leases)
      throws InterruptedException {
    ExchangeCutter cutter = null;
    CONNECTING.acquire();
    try {
      for (Duration lease : leases) {
        session.connect(session.servers.addresses(), lease);
        cutter = cutter == null ? new ExchangeCutter(session.relays.get(0), session.key) : cutter;
      }
      session.check();
    } finally {
      CONNECTING.release();
    }
    requireNonNull(cutter).awaitQuiet();
    return cutter;
  }

  /** Waits a little for handshakes and the like to end, as they would shift the count. */
  public void awaitQuiet() throws InterruptedException {
    long seen = -1;
    for (int i = 0; i < MAX_QUIET_WAITS && seen != relay.requests(); i++) {
      seen = relay.requests();
      Thread.sleep(QUIET_MILLIS);
    }
  }

  /** Counts from here, and makes this cut if one is given. */
  synchronized void begin(@Nullable Target cut) {
    warm.addAll(lastFlow.keySet());
    lastFlow.clear();
    exchanges.clear();
    target = cut;
  }

  /**
   * The exchanges of the call that has just returned, with any that it left to another thread. The
   * count then begins again.
   */
  public List<Exchange> take() throws InterruptedException {
    Thread.sleep(AFTER_CALL_MILLIS);
    synchronized (this) {
      List<Exchange> taken = List.copyOf(exchanges);
      begin(null);
      return taken;
    }
  }

  /**
   * The exchanges of a holder that makes no call, for as long as most drivers take to renew or
   * ping.
   */
  public List<Exchange> takeIdle(Duration lease) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(lease.toNanos() * 6 / 10);
    return take();
  }

  /** Likewise, but for up to the whole lease if there is none by then. */
  public List<Exchange> takeRenewals(Duration lease) throws InterruptedException {
    long end = System.nanoTime() + lease.toNanos();
    List<Exchange> taken = takeIdle(lease);
    while (taken.isEmpty() && System.nanoTime() - end < 0) {
      taken = take();
    }
    return taken;
  }

  /** Makes the cut now, on all the client's connections, since it sends nothing. */
  synchronized void cutIdle(Target aim) {
    begin(aim);
    made = true;
    aim.listener().cut("", relay.holdAll());
    switch (aim.cut().damage()) {
      case REQUEST_LOST_FIN -> warm.forEach(Connection::close);
      case REQUEST_LOST_RST -> warm.forEach(Connection::reset);
      default -> {}
    }
  }

  /** Tells whether the cut has been made. If not, it never will be. */
  synchronized boolean disarm() {
    target = made ? target : null;
    return made;
  }

  @Override
  public synchronized boolean arrived(Connection connection, Flow flow, byte[] bytes) {
    boolean begins = lastFlow.put(connection, flow) != flow && flow == Flow.REQUESTS;
    if (made) {
      return true;
    }
    if (begins) {
      exchanges.add(
          new Exchange(
              BurstSketch.shape(BurstSketch.of(bytes, key)),
              warm.contains(connection),
              new String(bytes, StandardCharsets.ISO_8859_1).contains(key),
              connection.server(),
              bytes.length));
    }
    Target aim = target;
    if (aim == null) {
      return true;
    }
    if (begins && chosen == null && isTarget(aim)) {
      chosen = connection;
      request = bytes;
    }
    return !connection.equals(chosen)
        || flow != flowOf(aim.cut().damage())
        || make(aim, connection, flow, bytes);
  }

  private boolean isTarget(Target aim) {
    int number = aim.cut().exchange();
    List<Exchange> rehearsed = aim.rehearsal().exchanges(aim.cut().phase(), aim.cut().operation());
    if (!aim.byShape() || number > rehearsed.size()) {
      return exchanges.size() == number;
    }
    Predicate<Exchange> alike =
        exchange -> exchange.shape().equals(rehearsed.get(number - 1).shape());
    return exchanges.stream().filter(alike).count()
        == rehearsed.stream().limit(number).filter(alike).count();
  }

  private static Flow flowOf(Cut.Damage damage) {
    return switch (damage) {
      case REQUEST_LOST_FIN, REQUEST_LOST_RST, REQUEST_HELD, SILENT, UNCUT -> Flow.REQUESTS;
      case REPLY_LOST_FIN, REPLY_LOST_RST, REPLY_HELD, KILLED -> Flow.REPLIES;
    };
  }

  /** Makes the cut, and tells whether the bytes are still to be delivered. */
  private boolean make(Target aim, Connection connection, Flow flow, byte[] bytes) {
    made = true;
    String asked = describe(request, sketch(aim, request));
    String what =
        flow == Flow.REQUESTS
            ? "the request " + asked
            : "the reply %s to %s"
                .formatted(
                    describe(
                        bytes, sketch(aim, request).isEmpty() ? "" : BurstSketch.of(bytes, key)),
                    asked);
    aim.listener().cut(what, relay.holdAll());
    switch (aim.cut().damage()) {
      case REQUEST_LOST_FIN, REPLY_LOST_FIN -> connection.close();
      case REQUEST_LOST_RST, REPLY_LOST_RST -> connection.reset();
      case KILLED -> relay.disconnectForGood();
      case SILENT -> {}
      case REQUEST_HELD, REPLY_HELD, UNCUT -> {
        return true;
      }
    }
    return false;
  }

  @Override
  @SuppressWarnings(
      "ReferenceEquality") // The same array is the very request, and an equal one a resend.
  public synchronized void delivering(Connection connection, Flow flow, byte[] bytes) {
    Target aim = target;
    if (!made || aim == null || flow != Flow.REQUESTS) {
      return;
    }
    String sketch = sketch(aim, bytes);
    if (bytes == request) {
      aim.listener()
          .delivering(
              "has the request that was held back reach the server", describe(bytes, sketch));
    } else if (Arrays.equals(bytes, request)) {
      aim.listener()
          .delivering(
              "sends the same request again, and it reaches the server", describe(bytes, sketch));
    } else if (BurstSketch.namesKey(sketch)) {
      aim.listener().delivering("sends a request that reaches the server", describe(bytes, sketch));
    }
  }

  /** A request's sketch, or nothing if it may be a part of a login. */
  private String sketch(Target aim, byte[] bytes) {
    String sketch = BurstSketch.of(bytes, key);
    return BurstSketch.namesKey(sketch) || aim.rehearsal().sawWarm(BurstSketch.shape(sketch))
        ? sketch
        : "";
  }

  private static String describe(byte[] bytes, String sketch) {
    return "[" + (sketch.isEmpty() ? TextFormat.count(bytes.length, "byte") : sketch) + "]";
  }
}

package dev.beforehand.impl.workloads;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.impl.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Clients that read, write and compare-and-set registers, judged for linearizable and progress.
 * Every register starts as null, and no value is written twice. Immutable.
 *
 * <ul>
 *   <li>{@code read} has no argument, and returns the value.
 *   <li>{@code write} has a {@code Long} as its argument, and returns nothing.
 *   <li>{@code cas} has the list {@code [from, to]}, and returns nothing. It fails if the register
 *       does not hold {@code from}, which is the last value that the client saw there.
 * </ul>
 */
public final class RegisterWorkload implements Workload<RegisterWorkload.Memory> {
  public static final String READ = Event.READ;
  public static final String WRITE = Event.WRITE;
  public static final String CAS = "cas";

  /**
   * What one client remembers.
   *
   * @param value what it writes next
   * @param stride how far apart its values are, so that they are no other client's
   * @param seen the last value that it saw under each key, if it is to call cas
   */
  public record Memory(long value, int stride, Map<String, Object> seen) {}

  private final List<String> keys;
  private final boolean hasCas;
  private final @Nullable Duration timeout;

  RegisterWorkload(List<String> keys) {
    this(keys, true, Duration.ofMillis(200));
  }

  private RegisterWorkload(List<String> keys, boolean hasCas, @Nullable Duration timeout) {
    this.keys = keys;
    this.hasCas = hasCas;
    this.timeout = timeout;
  }

  /** With reads and writes alone. */
  public RegisterWorkload withoutCas() {
    return new RegisterWorkload(keys, false, timeout);
  }

  /** With clients that may give a call up after this long. The default is 200 ms. */
  public RegisterWorkload withTimeout(Duration limit) {
    if (limit.isNegative() || limit.isZero() || limit.toDays() > 365) {
      throw new InputException("a timeout must be above 0 and at most 365 days, not " + limit);
    }
    return new RegisterWorkload(keys, hasCas, limit);
  }

  /** With clients that wait for every answer. */
  public RegisterWorkload withoutTimeout() {
    return new RegisterWorkload(keys, hasCas, null);
  }

  @Override
  public List<String> properties() {
    return List.of("linearizable", "progress");
  }

  @Override
  public Optional<String> model() {
    return Optional.of(hasCas ? "cas-register" : "register");
  }

  @Override
  public Memory newClient(int client, int clients) {
    return new Memory(client + 1L, clients, Map.of());
  }

  // Replay files name a call by its place in this list.
  @Override
  public List<Invocation> next(Memory client) {
    List<Invocation> calls = new ArrayList<>();
    for (String key : keys) {
      calls.add(new Invocation(READ, key, null));
      calls.add(new Invocation(WRITE, key, client.value));
      if (hasCas) {
        List<@Nullable Object> pair = Arrays.asList(client.seen.get(key), client.value);
        calls.add(new Invocation(CAS, key, Collections.unmodifiableList(pair)));
      }
    }
    return calls;
  }

  @Override
  public Memory after(Memory client, Invocation call, EventType outcome, @Nullable Object result) {
    boolean isRead = call.name().equals(READ);
    // A history's reader would take any other result for the value that was written.
    if (!isRead && result != null && !result.equals(call.argument())) {
      throw new IllegalArgumentException(
          "a write or cas returns null, and a cas that finds another value fails");
    }
    Map<String, Object> seen = client.seen;
    Object value = isRead ? result : (Object) client.value;
    if (hasCas && outcome == EventType.OK && value != null) {
      seen = new HashMap<>(seen);
      seen.put(requireNonNull(call.key()), value);
    }
    return new Memory(client.value + (isRead ? 0 : client.stride), client.stride, Map.copyOf(seen));
  }

  @Override
  public boolean succeedsAlone(Invocation call) {
    return !call.name().equals(CAS);
  }

  @Override
  public Optional<Duration> timeout() {
    return Optional.ofNullable(timeout);
  }

  @Override
  public Wire wire() {
    return new RegisterWire();
  }
}

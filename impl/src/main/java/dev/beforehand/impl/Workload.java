package dev.beforehand.impl;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What a client may call next, and which properties apply to the answers. The simulator and real
 * processes draw from the calls, and the model checker tries all of them. A client has one call
 * open at a time.
 *
 * <p>A workload is immutable and its methods are pure. The built-in ones are in {@link
 * dev.beforehand.impl.workloads.Workloads}. One that also implements the checker's {@code Model} is
 * judged for {@code linearizable} by that model.
 *
 * @param <C> what one client remembers: an immutable value with {@code equals}
 */
public interface Workload<C> {

  /** The names of the properties that are judged when the user names none. */
  List<String> properties();

  /** The built-in model for {@code linearizable}. Without one, the names of the calls decide. */
  default Optional<String> model() {
    return Optional.empty();
  }

  /** The state in which a client starts. The clients are numbered from 0. */
  C newClient(int client, int clients);

  /** The calls that the client may make next. With none it stops. */
  List<Invocation> next(C client);

  /**
   * The client once its call has ended.
   *
   * @param outcome {@code OK}, {@code FAIL}, or {@code INFO} if nobody knows what became of it
   * @param result what an {@code OK} returned
   * @throws IllegalArgumentException if the service may not answer so; the user sees the message
   */
  C after(C client, Invocation call, EventType outcome, @Nullable Object result);

  /**
   * Whether the client holds something that others wait for, such as a lock. It then makes its next
   * call in every fair run, before any lease runs out, and that call counts as no new request.
   */
  default boolean holds(C client) {
    return false;
  }

  /**
   * Whether the call must succeed when the faults have healed and nobody else calls. A service that
   * refuses such calls for ever violates progress.
   */
  default boolean succeedsAlone(Invocation call) {
    return false;
  }

  /**
   * Whether the call only looks at what is stored. After many faults, the simulator has clients
   * make each such call, to see what was lost. By default, those that are named {@code read} do.
   */
  default boolean isRead(Invocation call) {
    return call.name().equals(Event.READ);
  }

  /** The client once its process has crashed, and any open call has ended in {@code INFO}. */
  default C afterCrash(C client) {
    return client;
  }

  /** How long a client may wait before its call ends in {@code INFO}. By default it waits on. */
  default Optional<Duration> timeout() {
    return Optional.empty();
  }

  /**
   * The calls that the client makes at the end, one after another, such as a read of everything.
   * They come when all other calls have ended, the faults have healed and the system has had time
   * to converge, and the history marks them as final.
   */
  default List<Invocation> finalCalls(C client) {
    return List.of();
  }

  /**
   * Whether the system may need time to converge. If not, as with a linearizable one, a run in real
   * time makes the final calls as soon as the faults have healed.
   */
  default boolean isEventual() {
    return true;
  }

  /** How many calls a second all clients make in real time, if that is to be less than usual. */
  default OptionalDouble rate() {
    return OptionalDouble.empty();
  }

  /**
   * The client once it hears that all clients together have made so many calls, by which they can
   * keep in step. Only clients of programs and drivers hear it, before each call.
   */
  default C afterCallsOfAll(C client, long calls) {
    return client;
  }

  /** The form of the calls as messages, for programs in other languages. */
  default Wire wire() {
    return Wire.PLAIN;
  }
}

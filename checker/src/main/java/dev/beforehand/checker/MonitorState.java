package dev.beforehand.checker;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.InputException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A monitor part of the way through a run. Both histories and the model checker's states are judged
 * through it, and it tells a monitor's own failure as the user's.
 *
 * @param answered whether an operation that the monitor judges has succeeded
 */
public record MonitorState<M>(Monitor<M> monitor, M memory, boolean answered) {

  public static <M> MonitorState<M> initial(Monitor<M> monitor) {
    return new MonitorState<>(monitor, guarded(monitor, monitor::initial), false);
  }

  /** The state after an event, of any operation. */
  public MonitorState<M> after(CallEvent event) {
    return monitor.judges(event.f())
        ? new MonitorState<>(
            monitor, guarded(monitor, () -> monitor.step(memory, event)), answered || event.isOk())
        : this;
  }

  public Optional<String> violation(boolean settled) {
    return guarded(monitor, () -> monitor.violation(memory, settled));
  }

  /** Why a run that ends here with no violation still does not show that the property holds. */
  public Optional<String> whyUntested(boolean settled) {
    if (!answered) {
      return Optional.of("no operation that it judges succeeded");
    }
    return settled || monitor.isSafety()
        ? guarded(monitor, () -> monitor.whyUntested(memory))
        : Optional.of("it is judged at the end of a run, and the run did not come to rest");
  }

  boolean isWitness(CallEvent event) {
    return guarded(monitor, () -> monitor.isWitness(memory, event));
  }

  private static <T> T guarded(Monitor<?> monitor, Supplier<T> call) {
    try {
      return requireNonNull(call.get(), "it returned null");
    } catch (IllegalArgumentException e) {
      throw new InputException(monitor.name() + ": " + e.getMessage());
    } catch (RuntimeException | AssertionError e) {
      throw new InputException("the property " + monitor.name() + " failed: " + e);
    }
  }
}

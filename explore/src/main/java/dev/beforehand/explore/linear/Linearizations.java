package dev.beforehand.explore.linear;

import static java.util.Objects.requireNonNullElse;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.CallReader;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All the ways in which the operations of a run so far can be linearized. Runs that differ only in
 * a past that can no longer matter have equal values. Immutable.
 *
 * <p>An open call may take effect before its result is known. The states around it are then kept,
 * and the result is checked against them when it comes.
 *
 * @param open the call that each waiting process has open
 * @param abandoned the calls that may still take effect, although nobody waits for them
 * @param ways empty if the run is not linearizable
 */
public record Linearizations(
    Map<Integer, KeyedCall> open, List<KeyedCall> abandoned, Set<Way> ways) {

  /** Before any operation. */
  public static final Linearizations START =
      new Linearizations(Map.of(), List.of(), Set.of(new Way(Map.of(), Map.of(), Set.of())));

  /** A call with no result, and the object that it is about. */
  public record KeyedCall(Optional<String> key, Call call) {}

  /** The states of an object right before and after a call. */
  public record StateChange(Object before, Object after) {}

  /**
   * The outcome of one order of the calls.
   *
   * @param states those of the objects that are not in their first one
   * @param changes by process, those of the open calls that have taken effect
   * @param used the places of the abandoned calls that have taken effect
   */
  public record Way(
      Map<Optional<String>, Object> states, Map<Integer, StateChange> changes, Set<Integer> used) {}

  /** The value after an effect of a process. Only calls, their ends and crashes matter. */
  public Linearizations after(Model<Object, Object> model, int process, Effect effect) {
    KeyedCall pending = open.get(process);
    if (effect instanceof Effect.Invoke invoke) {
      String name = invoke.f().toLowerCase(Locale.ROOT);
      Call call =
          new Call(
              StepFunction.name(process), name, CallReader.plain(invoke.argument()), null, false);
      KeyedCall keyed = new KeyedCall(Optional.ofNullable(invoke.key()), call);
      return new Linearizations(with(open, process, keyed), abandoned, ways).closure(model);
    }
    if (pending == null) {
      return this;
    }
    Call call = pending.call();
    if (effect instanceof Effect.Ok ok) {
      Object action =
          model.action(
              new Call(
                  call.process(), call.f(), call.argument(), CallReader.plain(ok.value()), true));
      return close(
          process,
          change -> change != null && change.after().equals(model.step(change.before(), action)));
    }
    if (effect instanceof Effect.Fail || model.isRead(model.action(call))) {
      return close(process, change -> change == null);
    }
    return abandon(process, pending);
  }

  /** Ends a process's call, and keeps the ways that fit how it ended. */
  private Linearizations close(int process, Predicate<@Nullable StateChange> fits) {
    Set<Way> kept = new HashSet<>();
    for (Way way : ways) {
      if (fits.test(way.changes().get(process))) {
        kept.add(new Way(way.states(), with(way.changes(), process, null), way.used()));
      }
    }
    return new Linearizations(with(open, process, null), abandoned, kept);
  }

  private Linearizations abandon(int process, KeyedCall call) {
    Set<Way> moved = new HashSet<>();
    for (Way way : ways) {
      Set<Integer> used =
          way.changes().containsKey(process) ? plus(way.used(), abandoned.size()) : way.used();
      moved.add(new Way(way.states(), with(way.changes(), process, null), used));
    }
    List<KeyedCall> more = new ArrayList<>(abandoned);
    more.add(call);
    return new Linearizations(with(open, process, null), more, moved);
  }

  /** Adds every way in which further calls take effect now. */
  private Linearizations closure(Model<Object, Object> model) {
    Set<Way> all = new HashSet<>(ways);
    Deque<Way> unexpanded = new ArrayDeque<>(ways);
    while (!unexpanded.isEmpty()) {
      successors(model, unexpanded.remove()).stream().filter(all::add).forEach(unexpanded::add);
    }
    return new Linearizations(open, abandoned, all);
  }

  private List<Way> successors(Model<Object, Object> model, Way way) {
    List<Way> next = new ArrayList<>();
    open.forEach(
        (process, call) -> {
          StateChange change = way.changes().containsKey(process) ? null : change(model, way, call);
          if (change != null) {
            next.add(
                new Way(
                    statesAfter(model, way, call, change),
                    with(way.changes(), process, change),
                    way.used()));
          }
        });
    for (int place = 0; place < abandoned.size(); place++) {
      KeyedCall call = abandoned.get(place);
      StateChange change = way.used().contains(place) ? null : change(model, way, call);
      if (change != null) {
        next.add(
            new Way(statesAfter(model, way, call, change), way.changes(), plus(way.used(), place)));
      }
    }
    return next;
  }

  private static @Nullable StateChange change(
      Model<Object, Object> model, Way way, KeyedCall call) {
    Object before = requireNonNullElse(way.states().get(call.key()), model.initial());
    Object action = model.action(call.call());
    // A model need not accept a read whose result is unknown, as a history leaves those out.
    Object after = model.isRead(action) ? before : model.step(before, action);
    return after == null ? null : new StateChange(before, after);
  }

  private static Map<Optional<String>, Object> statesAfter(
      Model<Object, Object> model, Way way, KeyedCall call, StateChange change) {
    return with(
        way.states(), call.key(), change.after().equals(model.initial()) ? null : change.after());
  }

  /** A copy with this entry, or for a null value, without the key. */
  private static <K, V> Map<K, V> with(Map<K, V> map, K key, @Nullable V value) {
    Map<K, V> copy = new HashMap<>(map);
    if (value == null) {
      copy.remove(key);
    } else {
      copy.put(key, value);
    }
    return Map.copyOf(copy);
  }

  private static Set<Integer> plus(Set<Integer> set, int item) {
    Set<Integer> copy = new HashSet<>(set);
    copy.add(item);
    return Set.copyOf(copy);
  }
}

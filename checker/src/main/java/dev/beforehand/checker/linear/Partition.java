package dev.beforehand.checker.linear;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTime;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One key's object: its operations, and how far the check of them has come. Not thread-safe. */
final class Partition<S, A> {
  final Model<S, A> model;
  final @Nullable String key;

  /** The distinct actions, by number. */
  final List<A> actions = new ArrayList<>();

  /** The updates that failed, which only an explanation needs. */
  final List<Operation> failed = new ArrayList<>();

  private final Map<A, Integer> numbers = new HashMap<>();
  private final List<Operation> operations = new ArrayList<>();
  private final IntArrayList actionNumbers = new IntArrayList();
  private @Nullable Track track;
  private @Nullable Machine machine;
  private @Nullable Search search;
  private @Nullable Impasse impasse;
  private @Nullable String limit;
  private boolean decided;
  private int progress;

  Partition(Model<S, A> model, @Nullable String key) {
    this.model = model;
    this.key = key;
  }

  void add(Operation operation, A action) {
    if (!operation.isOk() && model.isRead(action)) {
      return;
    }
    if (operation.outcome() == Operation.Outcome.FAIL) {
      failed.add(operation);
      return;
    }
    Integer number = numbers.putIfAbsent(action, actions.size());
    actionNumbers.add(number == null ? actions.size() : number);
    if (number == null) {
      actions.add(action);
    }
    operations.add(operation);
  }

  /** Gets ready to {@link #check}, with a search that starts out carrying {@code width} orders. */
  void prepare(History history, RealTime time, Meter meter, int width) {
    numbers.clear();
    track = new Track(operations, actionNumbers, history, time);
    machine =
        model instanceof BuiltIn<S, A> builtIn
            ? builtIn.machine(actions)
            : new Machine.Plain<>(model, actions);
    if (model instanceof Mutex) {
      impasse = Alternation.impasse(track);
      decided = impasse != null || track.tied.isEmpty();
    }
    if (!decided) {
      search = new Search(track, machine, actions.size(), meter, width);
    }
  }

  /** Searches on, unless one return takes more than this many rounds. */
  void check(int rounds) {
    if (search == null) {
      return;
    }
    try {
      decided = search.run(rounds);
      impasse = search.impasse();
    } catch (Meter.Spent e) {
      limit = e.getMessage();
    } catch (OutOfMemoryError e) {
      // The budget cannot see how large a model's states are. Dropping the search frees them.
      limit = "the end of the Java heap";
    }
    progress = search.progress();
    if (decided || limit != null) {
      search = null;
    }
  }

  boolean isDecided() {
    return decided;
  }

  @Nullable Impasse impasse() {
    return impasse;
  }

  /** The limit that stopped the search, if one did. */
  @Nullable String limit() {
    return limit;
  }

  /** How many of the operations that returned are known to fit, in the order of their returns. */
  int progress() {
    return impasse != null ? impasse.level() : decided ? track().levels() : progress;
  }

  /** The operation that the check did not get past. */
  Operation obstacle() {
    return track().operations[track().returning[progress()]];
  }

  Track track() {
    return requireNonNull(track);
  }

  Machine machine() {
    return requireNonNull(machine);
  }

  A action(int op) {
    return actions.get(track().action[op]);
  }
}

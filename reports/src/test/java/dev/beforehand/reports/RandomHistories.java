package dev.beforehand.reports;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.story.Story;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Processes that do anything at all, so that most properties fail and every mark gets drawn. */
public final class RandomHistories {
  private record PendingMessage(String id, int to) {}

  private enum LockState {
    IDLE,
    WAITING,
    HOLDING,
    DOWN
  }

  private final SplittableRandom random;
  private final List<String> names;
  private final boolean timed;
  private final LockState[] phases;
  private final List<PendingMessage> pending = new ArrayList<>();
  private final HistoryBuilder history = History.builder();
  private long time;

  private RandomHistories(long seed, List<String> names, boolean timed) {
    this.random = new SplittableRandom(seed);
    this.names = names;
    this.timed = timed;
    phases = names.stream().map(name -> LockState.IDLE).toArray(LockState[]::new);
  }

  public static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(process -> "P" + process).toList();
  }

  public static History of(
      long seed, List<String> names, int moves, boolean messages, boolean timed) {
    RandomHistories run = new RandomHistories(seed, names, timed);
    IntStream.range(0, moves).forEach(move -> run.move(messages));
    return run.history.end(seed % 2 == 0 ? Ending.SETTLED : Ending.UNSETTLED).build();
  }

  /** A story for each property, whatever its verdict, and one of the whole history. */
  public static List<Story> stories(History history) {
    Result result =
        Checker.check(
            history,
            "clock-condition",
            "exclusion",
            "order",
            "progress",
            "fencing",
            "within-lease");
    List<Story> stories =
        new ArrayList<>(List.of(new Story(result, null, SampleHistories.titled("random"))));
    result
        .findings()
        .keySet()
        .forEach(name -> stories.add(new Story(result, name, SampleHistories.titled(name))));
    return stories;
  }

  private void move(boolean messages) {
    time += random.nextInt(3) * Durations.MILLISECOND;
    int process = random.nextInt(names.size());
    int dice = random.nextInt(100);
    if (phases[process] == LockState.DOWN) {
      phases[process] = LockState.IDLE;
      add(event(process, EventType.RESTART));
    } else if (dice < 2) {
      phases[process] = LockState.DOWN;
      add(event(process, EventType.CRASH));
    } else if (dice < 6) {
      Long from = timed ? time : null;
      Long until = timed ? time + random.nextInt(20) * Durations.MILLISECOND : null;
      String name = names.get(process);
      history.fault(new AppliedFault("pause", List.of(name), null, from, until, name + " paused"));
    } else if (dice < 35 || !messages) {
      useLock(process);
    } else if (dice < 60 || pending.isEmpty()) {
      send(process);
    } else {
      deliver();
    }
  }

  private void useLock(int process) {
    switch (phases[process]) {
      case IDLE -> add(event(process, EventType.INVOKE).f("acquire"));
      case WAITING ->
          add(
              event(process, EventType.OK)
                  .f("acquire")
                  .token(history.size() + random.nextLong(20))
                  .lease(random.nextLong(1, 30) * Durations.MILLISECOND));
      default -> {
        add(event(process, EventType.INVOKE).f("release"));
        add(event(process, EventType.OK).f("release"));
      }
    }
    phases[process] =
        switch (phases[process]) {
          case IDLE -> LockState.WAITING;
          case WAITING -> LockState.HOLDING;
          default -> LockState.IDLE;
        };
  }

  private void send(int process) {
    String id = "m" + history.size();
    List<Integer> targets = random.ints(2, 0, names.size()).distinct().boxed().toList();
    targets.forEach(target -> pending.add(new PendingMessage(id, target)));
    List<String> to = targets.stream().map(names::get).toList();
    add(event(process, EventType.SEND).f("NOTE").message(id).to(to).clock(stamp()));
  }

  private void deliver() {
    int index = random.nextInt(Math.min(4, pending.size()));
    PendingMessage message = random.nextInt(10) == 0 ? pending.get(index) : pending.remove(index);
    if (phases[message.to()] != LockState.DOWN && random.nextInt(10) > 0) {
      add(event(message.to(), EventType.RECEIVE).message(message.id()).clock(stamp()));
    }
  }

  private Stamp stamp() {
    return new Stamp.Scalar(random.nextInt(20) == 0 ? 1 : history.size() + 1);
  }

  private Event.Builder event(int process, EventType type) {
    return Event.of(names.get(process), type);
  }

  private void add(Event.Builder event) {
    history.add(event.time(timed ? time : null).build());
  }
}

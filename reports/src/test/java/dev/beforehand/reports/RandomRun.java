package dev.beforehand.reports;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Processes that do anything at all, so that most properties fail and every mark gets drawn. */
final class RandomRun {
  private record Letter(String id, int to) {}

  private enum Phase {
    IDLE,
    WAITING,
    HOLDING,
    DOWN
  }

  private final SplittableRandom random;
  private final List<String> names;
  private final boolean timed;
  private final Phase[] phases;
  private final List<Letter> post = new ArrayList<>();
  private final HistoryBuilder history = History.builder();
  private long time;

  private RandomRun(long seed, List<String> names, boolean timed) {
    this.random = new SplittableRandom(seed);
    this.names = names;
    this.timed = timed;
    phases = names.stream().map(name -> Phase.IDLE).toArray(Phase[]::new);
  }

  static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(process -> "P" + process).toList();
  }

  static History of(long seed, List<String> names, int moves, boolean messages, boolean timed) {
    RandomRun run = new RandomRun(seed, names, timed);
    IntStream.range(0, moves).forEach(move -> run.move(messages));
    return run.history.end(seed % 2 == 0 ? Ending.SETTLED : Ending.UNSETTLED).build();
  }

  /** A story for each property, whatever its verdict, and one of the whole history. */
  static List<Story> stories(History history) {
    Result result =
        Checker.check(
            history,
            "clock-condition",
            "exclusion",
            "order",
            "progress",
            "fencing",
            "within-lease");
    List<Story> stories = new ArrayList<>(List.of(new Story(result, null, Setting.of("random"))));
    result
        .findings()
        .keySet()
        .forEach(name -> stories.add(new Story(result, name, Setting.of(name))));
    return stories;
  }

  private void move(boolean messages) {
    time += random.nextInt(3) * Durations.MILLISECOND;
    int process = random.nextInt(names.size());
    int dice = random.nextInt(100);
    if (phases[process] == Phase.DOWN) {
      phases[process] = Phase.IDLE;
      add(event(process, EventType.RESTART));
    } else if (dice < 2) {
      phases[process] = Phase.DOWN;
      add(event(process, EventType.CRASH));
    } else if (dice < 6) {
      Long from = timed ? time : null;
      Long until = timed ? time + random.nextInt(20) * Durations.MILLISECOND : null;
      String name = names.get(process);
      history.fault(new AppliedFault("pause", List.of(name), null, from, until, name + " paused"));
    } else if (dice < 35 || !messages) {
      useLock(process);
    } else if (dice < 60 || post.isEmpty()) {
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
          case IDLE -> Phase.WAITING;
          case WAITING -> Phase.HOLDING;
          default -> Phase.IDLE;
        };
  }

  private void send(int process) {
    String id = "m" + history.size();
    List<Integer> targets = random.ints(2, 0, names.size()).distinct().boxed().toList();
    targets.forEach(target -> post.add(new Letter(id, target)));
    List<String> to = targets.stream().map(names::get).toList();
    add(event(process, EventType.SEND).f("NOTE").message(id).to(to).clock(stamp()));
  }

  private void deliver() {
    int index = random.nextInt(Math.min(4, post.size()));
    Letter letter = random.nextInt(10) == 0 ? post.get(index) : post.remove(index);
    if (phases[letter.to()] != Phase.DOWN && random.nextInt(10) > 0) {
      add(event(letter.to(), EventType.RECEIVE).message(letter.id()).clock(stamp()));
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

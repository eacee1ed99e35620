package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.Permits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Compares exclusion for read-write locks and semaphores with a twin that tries every subset. */
class ModesAndPermitsTwinTest {
  /** A hold as the generator made it. Each event's time is its number. */
  private static final class Made {
    int process;
    boolean shared;
    int grant;
    int end = Integer.MAX_VALUE;
    boolean crashed;
  }

  /** A run in which clients mostly keep to the rules in real time, and tell others at random. */
  private static final class RandomRun {
    final List<Event> events = new ArrayList<>();
    final List<Made> holds = new ArrayList<>();
    final boolean readWrite;
    final int permits;
    final boolean timed;
    private final Random random;

    RandomRun(long seed) {
      random = new Random(seed);
      readWrite = random.nextBoolean();
      permits = readWrite && random.nextBoolean() ? 0 : 1 + random.nextInt(3);
      timed = random.nextInt(3) == 0;
      int processes = 2 + random.nextInt(5);
      double telling = random.nextDouble() * 0.4 + 0.6;
      tell(0, 1);
      for (int step = 0; step < 30; step++) {
        int process = random.nextInt(processes);
        List<Made> own = open().stream().filter(hold -> hold.process == process).toList();
        if (own.isEmpty() || random.nextInt(4) == 0) {
          acquire(process, own);
        } else if (random.nextInt(12) == 0) {
          own.forEach(hold -> hold.crashed = true);
          own.forEach(hold -> hold.end = events.size());
          add(process, EventType.CRASH, null, null);
          add(process, EventType.RESTART, null, null);
        } else {
          Made hold = own.get(readWrite ? random.nextInt(own.size()) : own.size() - 1);
          hold.end = events.size();
          add(process, EventType.INVOKE, Event.RELEASE, hold);
          for (int other = 0; other < processes; other++) {
            if (other != process && random.nextDouble() < telling) {
              tell(process, other);
            }
          }
        }
      }
    }

    private void acquire(int process, List<Made> own) {
      Made hold = new Made();
      hold.process = process;
      hold.shared = readWrite && random.nextInt(3) > 0;
      List<Made> all = new ArrayList<>(open());
      all.add(hold);
      boolean nests = readWrite && own.stream().anyMatch(any -> any.shared == hold.shared);
      if (!nests && (!hasTooMany(all, (a, b) -> true, group -> true) || random.nextInt(30) == 0)) {
        add(process, EventType.INVOKE, Event.ACQUIRE, hold);
        hold.grant = events.size();
        add(process, EventType.OK, Event.ACQUIRE, null);
        holds.add(hold);
      }
    }

    private List<Made> open() {
      return holds.stream().filter(hold -> hold.end == Integer.MAX_VALUE).toList();
    }

    private void tell(int from, int to) {
      String id = "m" + events.size();
      events.add(event(from, EventType.SEND).message(id).build());
      events.add(event(to, EventType.RECEIVE).message(id).build());
    }

    private void add(int process, EventType type, String f, Made hold) {
      LockMode mode =
          hold == null || !readWrite ? null : hold.shared ? LockMode.SHARED : LockMode.EXCLUSIVE;
      events.add(event(process, type).f(f).mode(mode).build());
    }

    private Event.Builder event(int process, EventType type) {
      return Event.of("P" + process, type).time((long) events.size());
    }

    History history() {
      Header header = new Header(List.of(), timed, Map.of());
      return History.of(events)
          .withHeader(permits == 0 ? header : header.withPermits(Permits.of(permits)));
    }

    /** Whether the lock forbids some group of holds, of which each two are together. */
    boolean hasTooMany(
        List<Made> all, BiPredicate<Made, Made> together, Predicate<List<Made>> counts) {
      List<List<Made>> groups = new ArrayList<>(List.of(List.of()));
      for (Made hold : all) {
        for (List<Made> group : List.copyOf(groups)) {
          if (group.size() <= Math.max(1, permits)
              && group.stream().allMatch(other -> together.test(other, hold))) {
            List<Made> larger = new ArrayList<>(group);
            larger.add(hold);
            groups.add(larger);
          }
        }
      }
      return groups.stream().filter(counts).anyMatch(this::isForbidden);
    }

    private boolean isForbidden(List<Made> group) {
      if (!readWrite || group.stream().allMatch(hold -> hold.shared)) {
        return permits > 0 && group.size() > permits;
      }
      return group.size() == 2 && group.get(0).process != group.get(1).process;
    }

    boolean overlapsInTime(Predicate<List<Made>> counts) {
      return hasTooMany(holds, (first, second) -> second.grant < first.end, counts);
    }
  }

  @Property(seed = "1978", tries = 1000)
  @StatisticsReport(onFailureOnly = true)
  void exclusionAgreesWithTheTwin(@ForAll long seed) {
    RandomRun run = new RandomRun(seed);
    History history = run.history();
    BruteForceChecker twin = new BruteForceChecker(history);
    boolean inTime =
        run.overlapsInTime(group -> run.timed || group.stream().anyMatch(hold -> hold.crashed));
    boolean causally =
        !run.timed
            && run.hasTooMany(
                run.holds.stream().filter(hold -> !hold.crashed).toList(),
                (first, second) ->
                    first.end == Integer.MAX_VALUE || !twin.happenedBefore(first.end, second.grant),
                group -> true);
    Result result = Checker.check(history, "exclusion", "single-grant");
    Verdict expected = inTime || causally ? Verdict.VIOLATED : Verdict.HOLDS;
    assertThat(result.verdict("exclusion")).isEqualTo(expected);
    assertThat(result.verdict("single-grant"))
        .isEqualTo(run.overlapsInTime(group -> true) ? Verdict.VIOLATED : Verdict.HOLDS);
    for (Violation violation : result.violations()) {
      List<Hold> holds = ((Witness.Overlap) violation.witness()).holds();
      assertThat(holds.size()).isIn(2, run.permits + 1);
      for (Hold one : holds) {
        assertThat(holds)
            .noneMatch(other -> !one.isOpen() && twin.happenedBefore(one.end(), other.grant()));
      }
    }
    Statistics.label("kind").collect(run.readWrite, run.overlapsInTime(group -> true), expected);
    Statistics.label("kind")
        .coverage(
            seen -> {
              for (boolean readWrite : List.of(false, true)) {
                seen.check(readWrite, false, Verdict.HOLDS).percentage(share -> share > 3);
                seen.check(readWrite, false, Verdict.VIOLATED).percentage(share -> share > 3);
                seen.check(readWrite, true, Verdict.VIOLATED).percentage(share -> share > 3);
              }
            });
  }
}

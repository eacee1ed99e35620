package dev.beforehand.checker.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Compares the versioned register with a trial of every order. */
class VersionedRegisterTwinTest {
  private record Access(
      boolean writes, long version, long value, boolean returned, long start, long end) {}

  @Property(tries = 400, seed = "6")
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void agreesWithEveryOrder(@ForAll long seed) {
    List<Access> accesses = accesses(new Random(seed));
    Verdict expected = fits(accesses, 0, -1) ? Verdict.HOLDS : Verdict.VIOLATED;
    Linearizable property = new Linearizable().model(Models.named("versioned-register"));
    assertThat(property.check(new Analysis(history(accesses))).verdict())
        .as(accesses::toString)
        .isEqualTo(expected);
    Statistics.collect(expected);
    Statistics.coverage(
        seen -> {
          seen.check(Verdict.HOLDS).count(count -> count > 50);
          seen.check(Verdict.VIOLATED).count(count -> count > 50);
        });
  }

  /** Accesses that are right in the order of the list, at times that may not allow that order. */
  private static List<Access> accesses(Random random) {
    List<Access> accesses = new ArrayList<>();
    long version = 0;
    long value = 0;
    for (int i = 0; i < 6; i++) {
      boolean writes = i == 0 || random.nextBoolean();
      version += writes ? 1 : 0;
      value = writes ? random.nextInt(2) : value;
      long start = 2 * (2L * i + random.nextInt(9));
      boolean returned = i == 0 || !writes || random.nextInt(4) > 0;
      accesses.add(
          new Access(writes, version, value, returned, start, start + 1 + 2L * random.nextInt(3)));
    }
    return accesses;
  }

  private static History history(List<Access> accesses) {
    List<Event> events = new ArrayList<>();
    for (Access access : accesses) {
      String process = "p" + events.size();
      String f = access.writes ? "write" : "read";
      Object argument = Arrays.asList(null, access.writes ? access.value : null);
      events.add(
          Event.of(process, EventType.INVOKE).f(f).value(argument).time(access.start).build());
      if (access.returned) {
        Object result = List.of(access.version, access.value);
        events.add(Event.of(process, EventType.OK).f(f).value(result).time(access.end).build());
      }
    }
    return History.of(events);
  }

  private static boolean fits(List<Access> left, long version, long value) {
    for (Access next : left) {
      List<Access> rest = new ArrayList<>(left);
      rest.remove(next);
      long after = version + (next.writes ? 1 : 0);
      if (rest.stream().noneMatch(other -> other.returned && other.end < next.start)
          && (!next.returned || next.version == after)
          && (next.writes || next.value == value)
          && fits(rest, after, next.value)) {
        return true;
      }
    }
    return left.stream().noneMatch(Access::returned);
  }
}

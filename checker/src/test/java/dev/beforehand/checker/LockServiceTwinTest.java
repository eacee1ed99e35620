package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** The lock-service properties against twins that look at each pair and each instant. */
class LockServiceTwinTest {
  private static final List<String> CLIENTS = List.of("A", "B", "C");

  private record Call(String client, long from, long to, EventType outcome, long lease) {}

  private record Claim(Call acquire, long end, boolean session, List<Call> renewals) {
    long start() {
      return acquire.to();
    }
  }

  @Property(seed = "1978", tries = 4000)
  @StatisticsReport(onFailureOnly = true)
  void blameAgreesWithALookAtEachInstant(@ForAll long seed) {
    Random random = new Random(seed);
    HistoryBuilder builder = History.builder();
    List<AppliedFault> faults = new ArrayList<>();
    for (int count = random.nextInt(3); count > 0; count--) {
      long time = random.nextInt(60);
      List<String> struck = random.nextInt(4) == 0 ? List.of() : List.of(any(random));
      faults.add(new AppliedFault("reset", struck, null, time, time + random.nextInt(9), "reset"));
    }
    faults.forEach(builder::fault);
    List<Claim> claims = new ArrayList<>();
    for (String client : CLIENTS) {
      long time = random.nextInt(20);
      for (int count = random.nextInt(3); count > 0; count--) {
        Claim claim = claim(client, time, random, builder);
        claims.add(claim);
        time = claim.end() + random.nextInt(20);
      }
    }
    if (claims.isEmpty()) {
      return;
    }

    BruteForceLeases twin = new BruteForceLeases(claims, faults);
    boolean service = false;
    boolean client = false;
    for (Claim one : claims) {
      for (Claim other : claims) {
        service |= !one.equals(other) && twin.isPromisedThroughout(one, other.acquire());
        for (long instant : sharedInstants(one, other)) {
          boolean both = twin.isPromised(one, instant) && twin.isPromised(other, instant);
          service |= both;
          client |= !both;
        }
      }
    }
    // Only a runtime's own history shows that a holder which never released went on.
    builder.header(Header.NONE.with("recorder", "beforehand"));
    Result result = Checker.check(builder.build(), "single-grant", "within-lease", "exclusion");
    expect(result, "single-grant", service ? Verdict.VIOLATED : Verdict.HOLDS);
    expect(result, "within-lease", client ? Verdict.VIOLATED : Verdict.HOLDS);
    expect(result, "exclusion", service || client ? Verdict.VIOLATED : Verdict.HOLDS);
  }

  @Property(seed = "1978", tries = 4000)
  @StatisticsReport(onFailureOnly = true)
  void lostUpdatesAgreeWithALookAtEachPair(@ForAll long seed) {
    Random random = new Random(seed);
    HistoryBuilder builder = History.builder();
    List<Call> reads = new ArrayList<>();
    List<Call> writes = new ArrayList<>();
    for (String client : CLIENTS) {
      long time = random.nextInt(40);
      for (int count = 1 + random.nextInt(2); count > 0; count--) {
        Call read = record(new Call(client, time, time + 1, EventType.OK, 0), Event.READ, builder);
        time = read.to() + random.nextInt(8);
        Call write = new Call(client, time, time + random.nextInt(2), outcome(random), 0);
        time = record(write, Event.WRITE, builder).to() + 1 + random.nextInt(30);
        if (write.outcome() != EventType.FAIL) {
          reads.add(read);
          writes.add(write);
        }
      }
    }

    boolean anyWritten = writes.stream().anyMatch(write -> write.outcome() == EventType.OK);
    Verdict expected = anyWritten ? Verdict.HOLDS : Verdict.UNKNOWN;
    for (int own = 0; own < writes.size(); own++) {
      for (int other = 0; other < writes.size(); other++) {
        if (own != other) {
          expected = expected.and(between(reads.get(own), writes.get(other), writes.get(own)));
        }
      }
    }
    expect(Checker.check(builder.build(), "no-lost-update"), "no-lost-update", expected);
  }

  private static Verdict between(Call read, Call rival, Call write) {
    boolean rivalDone = rival.outcome() == EventType.OK;
    boolean writeDone = write.outcome() == EventType.OK;
    if (rivalDone && writeDone && read.to() < rival.from() && rival.to() < write.from()) {
      return Verdict.VIOLATED;
    }
    boolean apart =
        (rivalDone && rival.to() < read.from()) || (writeDone && write.to() < rival.from());
    return apart ? Verdict.HOLDS : Verdict.UNKNOWN;
  }

  private static void expect(Result result, String property, Verdict expected) {
    assertThat(result.verdict(property)).as(property).isEqualTo(expected);
    Statistics.label(property).collect(expected);
    Statistics.label(property)
        .coverage(
            seen -> {
              seen.check(Verdict.HOLDS).percentage(share -> share > 5);
              seen.check(Verdict.VIOLATED).percentage(share -> share > 5);
            });
  }

  /** Equal times are concurrent, so a hold of no length counts only strictly inside another. */
  private static long[] sharedInstants(Claim one, Claim other) {
    if (one.acquire().client().equals(other.acquire().client())) {
      return new long[0];
    }
    if (one.start() == one.end() && other.start() < one.start() && one.start() < other.end()) {
      return new long[] {one.start()};
    }
    return LongStream.range(Math.max(one.start(), other.start()), Math.min(one.end(), other.end()))
        .toArray();
  }

  private record BruteForceLeases(List<Claim> claims, List<AppliedFault> faults) {
    boolean isPromised(Claim claim, long instant) {
      if (!isVoid(claim)) {
        return isCovered(claim, instant);
      }
      return instant < claim.start() + claim.acquire().lease()
          && !isCutOff(claim, claim.start(), instant);
    }

    /** Whether a claim leaves no instant at which another's call could be granted. */
    boolean isPromisedThroughout(Claim claim, Call acquire) {
      return LongStream.rangeClosed(acquire.from() - 1, acquire.to())
          .allMatch(t -> claim.start() <= t && t < claim.end() && isPromised(claim, t));
    }

    private boolean isCovered(Claim claim, long instant) {
      Call last = claim.acquire();
      for (Call renewal : claim.renewals()) {
        if (renewal.outcome() == EventType.OK && renewal.to() <= instant) {
          last = renewal;
        } else if (renewal.outcome() == EventType.OK) {
          if (instant >= renewal.from() + renewal.lease()) {
            return false;
          }
          break;
        }
      }
      boolean runs =
          instant < last.from() + last.lease()
              || (last.equals(claim.acquire()) && isOwedAfterWait(claim, instant));
      return runs && !isCutOff(claim, last.from(), instant);
    }

    /** A client that had to wait is owed half a lease from its grant, until a fault strikes it. */
    private boolean isOwedAfterWait(Claim claim, long instant) {
      Call acquire = claim.acquire();
      boolean waited =
          acquire.from() + acquire.lease() <= acquire.to()
              || claims.stream()
                  .anyMatch(any -> acquire.from() < any.end() && any.end() < acquire.to());
      return waited
          && instant < acquire.to() + acquire.lease() / 2
          && !isStruck(claim, acquire.from(), instant);
    }

    private boolean isCutOff(Claim claim, long since, long instant) {
      return claim.session() && isStruck(claim, since, instant);
    }

    private boolean isStruck(Claim claim, long since, long instant) {
      return faults.stream()
          .filter(f -> f.targets().isEmpty() || f.targets().contains(claim.acquire().client()))
          .anyMatch(fault -> fault.until() >= since && fault.time() <= instant);
    }

    /** A rival was promised the lock from the request to a renewal that was refused meanwhile. */
    private boolean isVoid(Claim claim) {
      for (Call renewal : claim.renewals()) {
        for (Claim rival : claims) {
          if (renewal.outcome() == EventType.FAIL
              && renewal.to() < claim.start()
              && LongStream.rangeClosed(claim.acquire().from(), renewal.to())
                  .allMatch(t -> rival.start() <= t && t < rival.end() && isCovered(rival, t))) {
            return true;
          }
        }
      }
      return false;
    }
  }

  /** Records a request with renewals before and after its grant, and its end. */
  private static Claim claim(String client, long called, Random random, HistoryBuilder history) {
    long lease = 1L + random.nextInt(30);
    boolean session = random.nextInt(3) == 0;
    List<Call> renewals = new ArrayList<>();
    history.add(Event.of(client, EventType.INVOKE).f(Event.ACQUIRE).time(called).build());
    long granted = renew(client, called, random, history, renewals);
    history.add(
        Event.of(client, EventType.OK)
            .f(Event.ACQUIRE)
            .time(granted)
            .lease(lease)
            .value(session ? Event.SESSION : null)
            .build());
    long end = renew(client, granted, random, history, renewals);
    history.add(Event.of(client, EventType.INVOKE).f(Event.RELEASE).time(end).build());
    return new Claim(
        new Call(client, called, granted, EventType.OK, lease), end, session, renewals);
  }

  private static long renew(
      String client, long since, Random random, HistoryBuilder history, List<Call> renewals) {
    long time = since + random.nextInt(4);
    for (int count = random.nextInt(3); count > 0; count--) {
      long answered = time + 1 + random.nextInt(3);
      Call renewal = new Call(client, time, answered, outcome(random), 1 + random.nextInt(20));
      renewals.add(record(renewal, Event.RENEW, history));
      time = answered + 1 + random.nextInt(4);
    }
    return time;
  }

  private static Call record(Call call, String f, HistoryBuilder history) {
    history.add(Event.of(call.client(), EventType.INVOKE).f(f).time(call.from()).build());
    Long lease = call.lease() == 0 ? null : call.lease();
    history.add(Event.of(call.client(), call.outcome()).f(f).time(call.to()).lease(lease).build());
    return call;
  }

  private static EventType outcome(Random random) {
    int roll = random.nextInt(12);
    return roll == 0 ? EventType.INFO : roll < 4 ? EventType.FAIL : EventType.OK;
  }

  private static String any(Random random) {
    return CLIENTS.get(random.nextInt(CLIENTS.size()));
  }
}

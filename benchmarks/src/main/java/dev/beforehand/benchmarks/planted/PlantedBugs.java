package dev.beforehand.benchmarks.planted;

import com.sun.management.OperatingSystemMXBean;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.impl.Service;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * Prints, as a Markdown table, the runs and CPU time that the default search takes to each planted
 * bug. It exits with 1 if all searches miss a bug, or a correct version does not hold.
 */
public final class PlantedBugs {
  private static final long SEEDS_APART = 1_000_003;

  /**
   * One bug.
   *
   * @param version makes the test of the version with the bug, or of the correct one
   */
  private record Case(String name, String property, Function<Boolean, Experiment> version) {}

  private static final List<Case> CASES =
      List.of(
          new Case(
              "A pause outlasts a lease of 30 s",
              "exclusion",
              bug ->
                  Beforehand.test("lease")
                      .set("lease", Duration.ofSeconds(30))
                      .faults(bug ? "pause" : "loss")),
          new Case(
              "A lease is counted from the grant's arrival",
              "exclusion",
              bug -> lease(bug, LeaseServer.Bug.COUNTS_FROM_ARRIVAL).faults("delay")),
          new Case(
              "A restarted server waits for 90% of a lease",
              "exclusion", bug -> lease(bug, LeaseServer.Bug.SHORT_RECOVERY).faults("restart")),
          new Case(
              "An old lease's timer ends a new one",
              "exclusion",
              bug -> lease(bug, LeaseServer.Bug.STALE_TIMER)),
          new Case(
              "A request crosses the end of an idle session",
              "progress",
              bug -> test(new IdleSession(bug))),
          new Case(
              "Suzuki-Kasami answers an outdated request",
              "progress",
              bug -> test(new SuzukiKasami(bug))),
          new Case(
              "Raymond's tree forgets to ask again",
              "progress",
              bug -> test(new RaymondTree(bug)).nodes(5)),
          new Case(
              "A sequence number wraps at 8",
              "exclusion",
              bug -> test(new WrappingSequence(bug)).faults("duplicate")),
          new Case(
              "A release is sent only five times",
              "progress",
              bug -> test(new BoundedRetries(bug)).faults("loss")),
          new Case(
              "A primary answers before its backup knows",
              "stamp-order",
              bug -> test(new BackupCounter(bug)).faults("crash")),
          new Case(
              "The 33rd stamp is not reserved",
              "stamp-order",
              bug -> test(new ReservedRange(bug)).faults("restart")),
          new Case(
              "Two of five are a quorum",
              "exclusion",
              bug -> tryLock(bug, QuorumTryLock.Bug.HALF_IS_ENOUGH).nodes(5)),
          new Case(
              "A try-lock that times out keeps its votes",
              "progress",
              bug -> tryLock(bug, QuorumTryLock.Bug.KEEPS_VOTES)),
          new Case("Raft forgets its vote", "one-leader", PlantedBugs::raft),
          new Case(
              "Paxos takes the last vote that it hears of",
              "agreement",
              bug -> paxos(bug, Paxos.Bug.LAST_VOTE).faults("loss")),
          new Case(
              "Paxos forgets its promise",
              "agreement",
              bug -> paxos(bug, Paxos.Bug.FORGETS_PROMISE).faults("restart")),
          new Case(
              "Raft commits an entry of an old term (figure 8)",
              "linearizable",
              bug ->
                  test(new RaftLog(bug ? RaftLog.Bug.COMMITS_OLD_TERM : RaftLog.Bug.NONE, false))
                      .faults("partition", "restart")),
          new Case(
              "Raft changes its members before a commit in its term",
              "linearizable",
              bug ->
                  test(new RaftLog(bug ? RaftLog.Bug.RECONFIGURES_AT_ONCE : RaftLog.Bug.NONE, true))
                      .nodes(4)
                      .faults("partition")),
          new Case(
              "An acknowledgement outlives its server's memory",
              "linearizable",
              bug -> test(new DisklessRegister(bug)).faults("delay", "restart")));

  private PlantedBugs() {}

  private static Experiment test(Service<?, ?> protocol) {
    return Beforehand.test(protocol);
  }

  private static Experiment lease(boolean planted, LeaseServer.Bug bug) {
    return test(new LeaseServer(planted ? bug : LeaseServer.Bug.NONE));
  }

  private static Experiment tryLock(boolean planted, QuorumTryLock.Bug bug) {
    return test(new QuorumTryLock(planted ? bug : QuorumTryLock.Bug.NONE)).faults("partition");
  }

  private static Experiment raft(boolean planted) {
    return test(new RaftElection(planted))
        .faults("restart")
        .invariant(
            "one-leader",
            RaftElection.State.class,
            now -> RaftElection.oneLeaderEachTerm(now.states()));
  }

  private static Experiment paxos(boolean planted, Paxos.Bug bug) {
    return test(new Paxos(planted ? bug : Paxos.Bug.NONE))
        .invariant("agreement", Paxos.State.class, now -> Paxos.agree(now.states()));
  }

  /**
   * Takes the number of searches for each bug, 11 by default, and then a pattern for the bugs'
   * names.
   */
  public static void main(String[] args) {
    int searches = args.length > 0 ? Integer.parseInt(args[0]) : 11;
    System.out.println(
        "| bug | found | median runs | most runs | median CPU time | without the bug |");
    System.out.println("|---|---|---|---|---|---|");
    boolean allRight = true;
    for (Case planted : CASES) {
      if (args.length < 2 || planted.name.matches(".*(" + args[1] + ").*")) {
        allRight &= measure(planted, searches);
      }
    }
    System.exit(allRight ? 0 : 1);
  }

  private static boolean measure(Case planted, int searches) {
    // The correct version comes first, and warms the JVM up.
    Verdict correct =
        planted.version.apply(false).quick().threads(1).shrink(false).search().verdict();
    long[] runs = new long[searches];
    long[] nanos = new long[searches];
    int found = 0;
    for (int i = 0; i < searches; i++) {
      Experiment experiment =
          planted
              .version
              .apply(true)
              .seed(1 + i * SEEDS_APART)
              .threads(1)
              .shrink(false)
              .reportTo(null);
      long before = cpuNanos();
      try {
        runs[i] = experiment.assertViolates(planted.property).outcome().coverage().runs();
        found++;
      } catch (AssertionError missed) {
        runs[i] = experiment.plannedRuns();
      }
      nanos[i] = cpuNanos() - before;
    }
    Arrays.sort(runs);
    Arrays.sort(nanos);
    System.out.printf(
        Locale.ROOT,
        "| %s | %d of %d | %,d | %,d | %.2f s | %s |%n",
        planted.name,
        found,
        searches,
        runs[searches / 2],
        runs[searches - 1],
        nanos[searches / 2] / 1e9,
        correct.name().toLowerCase(Locale.ROOT));
    return found > 0 && correct == Verdict.HOLDS;
  }

  private static long cpuNanos() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
  }
}

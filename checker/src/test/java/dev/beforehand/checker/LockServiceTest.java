package dev.beforehand.checker;

import static dev.beforehand.checker.CheckerTest.check;
import static dev.beforehand.checker.Verdict.HOLDS;
import static dev.beforehand.checker.Verdict.UNKNOWN;
import static dev.beforehand.checker.Verdict.VIOLATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.leases.LeaseTimeline;
import org.junit.jupiter.api.Test;

/** Who is to blame when two clients of a lock service hold one lock. */
class LockServiceTest {
  private static final String A_LEASED = "A invoke acquire time=0; A ok acquire time=40 lease=100;";
  private static final String A_SESSION =
      "A invoke acquire time=0; A ok acquire time=40 value='session';";
  private static final String A_ENDS = "A invoke release time=900";

  private static String briefHoldOfB(int from) {
    return "B invoke acquire time=50; B ok acquire time=%d lease=1000; B invoke release time=%d;"
        .formatted(from, from + 5);
  }

  private static String fault(String kind, String targets, int time) {
    return "{'fault':'%s','targets':[%s],'time':%d,'until':%d,'detail':'it struck'};"
        .formatted(kind, targets, time, time + 1)
        .replace('\'', '"');
  }

  private static void assertBlame(String script, Verdict service, Verdict client) {
    assertThat(check("single-grant", script).verdict()).as("single-grant").isEqualTo(service);
    assertThat(check("within-lease", script).verdict()).as("within-lease").isEqualTo(client);
  }

  @Test
  void aSecondGrantWithinTheLeaseIsTheServices() {
    String script = A_LEASED + briefHoldOfB(90) + A_ENDS;
    assertBlame(script, VIOLATED, HOLDS);
    assertThat(check("single-grant", script).summary())
        .startsWith("the service granted the lock twice: B held it while A still had 10");
  }

  @Test
  void aLeaseEndsWithItsLastSuccessfulRenewal() {
    String renews = A_LEASED + "A invoke renew time=60; A %s renew time=70 lease=100";
    assertThat(leaseEnd(renews.formatted("ok"))).isEqualTo(160);
    assertThat(leaseEnd(renews.formatted("info"))).isEqualTo(100);
    assertThat(leaseEnd(A_SESSION)).isEqualTo(Long.MAX_VALUE);
  }

  private static long leaseEnd(String script) {
    Analysis analysis = new Analysis(CheckerTest.history(script));
    return new LeaseTimeline(analysis).leaseEnd(analysis.locks().get(0).holds().get(0));
  }

  @Test
  void theWitnessNamesTheFaultThatEndedASession() {
    String script = A_SESSION + fault("reset", "'A'", 45) + briefHoldOfB(70) + A_ENDS;
    Witness witness = check("within-lease", script).violations().get(0).witness();
    assertThat(((Witness.Overlap) witness).sessionFault().time()).isEqualTo(45);
  }

  @Test
  void theLeaseCountsFromTheCallAndNotFromTheReturn() {
    String script = A_LEASED + briefHoldOfB(110) + A_ENDS;
    assertBlame(script, HOLDS, VIOLATED);
    assertThat(check("within-lease", script).summary()).startsWith("A outlived its lease");
  }

  @Test
  void onlyARenewalThatSucceededExtendsTheLease() {
    String renews = A_LEASED + "A invoke renew time=60; A %s renew time=80 lease=100;";
    assertBlame(renews.formatted("ok") + briefHoldOfB(150) + A_ENDS, VIOLATED, HOLDS);
    assertBlame(renews.formatted("ok") + briefHoldOfB(165) + A_ENDS, HOLDS, VIOLATED);
    assertBlame(renews.formatted("info") + briefHoldOfB(150) + A_ENDS, HOLDS, VIOLATED);
  }

  @Test
  void aReleaseOrAKillEndsTheClaimAndAnUnknownAcquireStartsNone() {
    String failedRelease = "A invoke release time=60; A info release time=200;";
    assertBlame(A_LEASED + failedRelease + briefHoldOfB(70), HOLDS, HOLDS);
    assertBlame(A_LEASED + "A crash time=60;" + briefHoldOfB(70), HOLDS, HOLDS);
    assertBlame("A invoke acquire time=0; A info acquire time=9;" + briefHoldOfB(70), HOLDS, HOLDS);
  }

  @Test
  void overstayingAloneIsNoViolation() {
    assertBlame(A_LEASED + briefHoldOfB(950) + A_ENDS, HOLDS, HOLDS);
  }

  @Test
  void aHoldThatIsOpenAtTheEndHasNotYetOutlivedItsLease() {
    assertBlame(A_LEASED + "B invoke acquire time=50; B ok acquire time=60", VIOLATED, HOLDS);
    String late = A_LEASED + "B invoke acquire time=50; B ok acquire time=160";
    // Only a runtime's own history shows that a holder which never released went on.
    assertBlame(
        "{\"beforehand\":1,\"recorder\":\"beforehand\"};{\"end\":true};" + late, HOLDS, VIOLATED);
    assertBlame(late, HOLDS, Verdict.UNKNOWN);
  }

  @Test
  void aSessionIsPromisedUntilAFaultStrikesItsClientOrServer() {
    String rest = briefHoldOfB(70) + A_ENDS;
    assertBlame(A_SESSION + rest, VIOLATED, HOLDS);
    assertBlame(A_SESSION + fault("reset", "'B'", 45) + rest, VIOLATED, HOLDS);
    assertBlame(A_SESSION + fault("reset", "'A'", 80) + rest, VIOLATED, HOLDS);
    assertBlame(A_SESSION + fault("reset", "'A'", 45) + rest, HOLDS, VIOLATED);
    assertBlame(A_SESSION + fault("restart", "", 45) + rest, HOLDS, VIOLATED);
  }

  @Test
  void aGrantOnALeaseThatTheServiceHadEndedIsTheServices() {
    String script =
        """
        A invoke acquire time=0; A ok acquire time=1 lease=1000
        B invoke acquire time=10; C invoke acquire time=20
        B invoke renew time=200; B %s renew time=210
        A invoke release time=300
        B ok acquire time=310 lease=100; C ok acquire time=320 lease=1000
        B invoke release time=330; C invoke release time=340
        """;
    assertBlame(script.formatted("fail"), VIOLATED, HOLDS);
    assertThat(check("single-grant", script.formatted("fail")).summary())
        .contains("also to B, whose lease it had already ended");
    // If a fault struck B, its grant may only have been slow to arrive.
    assertBlame(fault("delay", "'B'", 250) + script.formatted("info"), HOLDS, VIOLATED);
  }

  @Test
  void aLeaseThatWasOverWhenItWasGrantedIsTheServicesUnlessAFaultStruckTheClient() {
    String script = "A invoke acquire time=0; A ok acquire time=500 lease=100;";
    assertBlame(script + briefHoldOfB(510) + A_ENDS, VIOLATED, HOLDS);
    assertThat(check("single-grant", script + briefHoldOfB(510) + A_ENDS).summary())
        .contains("to A after a wait of 500");
    assertBlame(fault("delay", "'A'", 400) + script + briefHoldOfB(510) + A_ENDS, HOLDS, VIOLATED);
    assertBlame(script + briefHoldOfB(560) + A_ENDS, HOLDS, VIOLATED);
  }

  @Test
  void aLateGrantIsTheServicesIfTheLockWasNeverFreeSinceItsRequest() {
    String script =
        fault("partition", "'B'", 60)
            + """
            A invoke acquire time=0; A ok acquire time=%d lease=1000
            B invoke acquire time=50; B ok acquire time=500 lease=100; B invoke release time=510
            """
            + A_ENDS;
    assertBlame(script.formatted(40), VIOLATED, VIOLATED);
    assertThat(check("single-grant", script.formatted(40)).summary())
        .contains("to B, though it was taken all the way from that request to its grant");
    // B may have been granted it first, and the reply held back.
    assertBlame(script.formatted(200), HOLDS, VIOLATED);
  }

  @Test
  void nothingHoldsWithoutTimesOrGrants() {
    assertBlame("A invoke acquire; A ok acquire", UNKNOWN, UNKNOWN);
    assertBlame("A invoke acquire time=1", UNKNOWN, UNKNOWN);
    assertThat(check("no-lost-update", A_LEASED + A_ENDS).verdict()).isEqualTo(UNKNOWN);
  }

  @Test
  void aWriteOverAnothersIsLostUnlessItIsRefused() {
    String script =
        """
        A invoke read; A ok read value=4
        B invoke read; B ok read value=4; B invoke write value=5; B ok write
        A invoke write value=5; A %s
        """;
    assertThat(check("no-lost-update", script.formatted("ok write")).summary())
        .isEqualTo("the resource lost an update: A read 4, B wrote 5, and then A wrote 5 over it");
    assertThat(check("no-lost-update", script.formatted("info write")).verdict())
        .isEqualTo(UNKNOWN);
    Finding fenced = check("no-lost-update", script.formatted("fail write error='stale'"));
    assertThat(fenced.verdict()).isEqualTo(HOLDS);
    assertThat(fenced.reason()).isEqualTo("the resource refused A's write (stale)");
  }

  @Test
  void renewalsAreNoSignOfProgress() {
    String script =
        """
        {"beforehand":1}
        A invoke acquire time=0; A invoke renew time=950; A ok renew time=960 lease=100
        {"end":true,"settled":false,"time":1000,"patience":500}
        """;
    assertThat(check("progress", script).verdict()).isEqualTo(VIOLATED);
  }
}

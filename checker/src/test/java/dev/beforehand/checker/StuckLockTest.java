package dev.beforehand.checker;

import static dev.beforehand.checker.CheckerTest.check;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A lock that is refused while nobody holds it. In these scripts, times are in seconds. */
class StuckLockTest {
  private static final String A_HOLDS =
      "A invoke acquire time=0 lease=2; A ok acquire time=1 lease=2;";
  private static final String RELEASED = "A invoke release time=2; A ok release time=3;";
  private static final String FAILED = "A invoke release time=2; A info release time=3;";

  /** B is refused at two times, and gets the lock in the end. */
  private static Finding progress(String before, int first, int second) {
    String script =
        A_HOLDS
            + before
            + """
            B invoke acquire time=4 lease=2
            B local refused time=%1$d attempt=%1$d; B local refused time=%2$d attempt=%2$d
            B ok acquire time=90 lease=2 attempt=89; B invoke release time=91; B ok release time=92
            """
                .formatted(first, second);
    return progress(script);
  }

  private static Finding progress(String script) {
    return check(
        "progress", script.replaceAll("((time|lease|attempt)=[1-9]\\d*)", "$1" + "0".repeat(9)));
  }

  @Test
  void aReleaseThatReturnedNormallyHasHalfALeaseToTakeEffect() {
    assertThat(progress(RELEASED, 5, 6).summary())
        .contains("B was still refused 3 s after A's release returned normally");
    assertThat(progress(RELEASED, 4, 5).verdict()).isEqualTo(Verdict.HOLDS);
  }

  @Test
  void aFailedReleaseOrACrashHasThreeLeases() {
    assertThat(progress(FAILED, 8, 9).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(progress(FAILED, 10, 11).summary()).contains("after A's release failed");
    assertThat(progress("A crash time=3;", 8, 9).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(progress("A crash time=3;", 10, 11).summary()).contains("A crashed while it held");
  }

  @Test
  void onlyALaterExclusiveHoldShowsThatAFailedAcquireLeftNothingBehind() {
    String script =
        """
        A invoke acquire time=1 lease=9 mode='%1$s'; A info acquire time=2
        A invoke acquire time=3 lease=9 mode='%1$s'; A ok acquire time=4 lease=9
        A invoke release time=5 mode='%1$s'; A ok release time=6
        B invoke acquire time=7 lease=9 mode='exclusive'
        B local refused time=11 attempt=11; B local refused time=12 attempt=12
        B ok acquire time=14 lease=9 attempt=13
        B invoke release time=15 mode='exclusive'; B ok release time=16
        """;
    assertThat(progress(script.formatted("shared")).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(progress(script.formatted("exclusive")).verdict()).isEqualTo(Verdict.VIOLATED);
  }

  @Test
  void refusalsUnderAFaultShowNothing() {
    String fault =
        "{\"fault\":\"partition\",\"targets\":[\"A\"],\"time\":2000000000,\"until\":20000000000,\"detail\":\"cut off\"};";
    assertThat(progress(FAILED + fault, 10, 25).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(progress(FAILED + fault, 27, 28).verdict()).isEqualTo(Verdict.VIOLATED);
  }
}

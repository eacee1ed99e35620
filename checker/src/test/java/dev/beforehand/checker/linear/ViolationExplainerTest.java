package dev.beforehand.checker.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Violation;
import dev.beforehand.checker.linear.LinearizabilityWitness.InvolvedOperation;
import dev.beforehand.checker.linear.LinearizabilityWitness.RejectingState;
import org.junit.jupiter.api.Test;

class ViolationExplainerTest {
  private static Violation violation(String script) {
    return new Linearizable().initial(null).check(OperationScript.of(script)).violations().get(0);
  }

  private static LinearizabilityWitness witness(String script) {
    return (LinearizabilityWitness) violation(script).witness();
  }

  @Test
  void tellsAStaleReadByTheWriteThatCameBetween() {
    String script = "a does write 0; a does write 1; b does write 2; c does read 1; c does read 7";
    assertThat(violation(script).summary())
        .isEqualTo(
            "c's read → 1 does not fit model register: the register holds 2 after b's write 2, and"
                + " a read would return 2, not 1");
    assertThat(witness(script).conflicts())
        .extracting(InvolvedOperation::role)
        .containsExactly(
            "a's write 1 returned before the read was called; it would explain the read, but b's"
                + " write 2 came between them",
            "b's write 2 returned before the read was called; after it, the register holds 2");
  }

  @Test
  void listsEachStateThatWasPossible() {
    LinearizabilityWitness witness =
        witness("a does write 1; b invoke write 2; c does read 3; b ok write 2");
    assertThat(witness.states())
        .containsExactly(
            new RejectingState("the register holds 1", "a read would return 1, not 3"),
            new RejectingState("the register holds 2", "a read would return 2, not 3"));
    assertThat(witness.moreStates()).isFalse();
  }

  @Test
  void pointsAtAFailedWriteThatWasSeen() {
    assertThat(witness("a invoke write 1; a fail write 1; b does read 1").conflicts())
        .extracting(InvolvedOperation::role)
        .containsExactly("a's write 1 failed; it would explain the read if it had taken effect");
  }

  @Test
  void pointsAtAFailedWriteHoweverManyFailLater() {
    String later = "; a invoke write 2; a fail write 2".repeat(20_001);
    assertThat(witness("a invoke write 1; a fail write 1; b does read 1" + later).conflicts())
        .extracting(InvolvedOperation::label)
        .containsExactly("write 1");
  }

  @Test
  void doesNotSayThatACasCameEarlierIfItNeverCouldHappen() {
    assertThat(witness("a invoke cas [5 2]; a info cas; b does read 2").conflicts())
        .extracting(InvolvedOperation::role)
        .singleElement()
        .asString()
        .endsWith("it would explain the read, but no order lets it take effect just before");
  }

  @Test
  void doesNotSayThatAReadOfOneRegisterSawAnother() {
    String script = "a does txn [[:w :x 1]]; b does txn [[:r :y nil]]; b does txn [[:r :x 2]]";
    assertThat(witness(script).conflicts()).noneMatch(part -> part.role().contains("it saw"));
  }

  @Test
  void doesNotGiveOneOrderOfRacingAppendsAsTheOnlyOne() {
    String race = "a invoke append \"x\"; b does append \"y\"; a ok append; ";
    assertThat(violation(race + "c does get \"z\"").summary())
        .endsWith("no other possible state fits either");
    assertThat(witness(race + "c does get \"xy\"; c does get \"z\"").moreStates()).isFalse();
  }

  @Test
  void pointsAtTheReadThatSawTheNewValueFirst() {
    String script = "a does write 1; a invoke write 2; b does read 2; c does read 1; a ok write 2";
    assertThat(witness(script).conflicts())
        .extracting(InvolvedOperation::role)
        .contains(
            "b's read → 2 returned before the read in question was called; it saw that the register"
                + " holds 2");
  }

  @Test
  void pointsAtAHoldersReleaseThatFailed() {
    String script = "a does acquire; a invoke release; a fail release; b does acquire";
    assertThat(witness(script).conflicts())
        .extracting(InvolvedOperation::role)
        .contains("a's release failed; it would explain the acquire if it had taken effect");
  }

  @Test
  void namesTheHolderOfALock() {
    assertThat(
            violation("a does acquire; a does release; b does acquire; c does acquire").summary())
        .startsWith("c's acquire does not fit model mutex: the lock is held after b's acquire");
  }
}

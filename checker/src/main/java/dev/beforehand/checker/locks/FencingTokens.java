package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.clocks.MonotonicNumbers;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * The property {@code fencing}: the tokens that come with grants rise from hold to hold, so that a
 * resource can refuse a stale holder.
 */
public final class FencingTokens extends BuiltInProperty {
  public FencingTokens() {
    super(
        "fencing",
        "Tokens are distinct, and of two holds the one that is asked for or begins after the other has the higher one",
        Event.ACQUIRE,
        Event.RELEASE);
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return hasToken(analysis.history())
        && analysis.locks().stream()
            .flatMap(lock -> exclusiveHolds(lock).stream())
            .anyMatch(hold -> analysis.history().token(hold.grant()) != History.ABSENT);
  }

  /** Every run of a search is asked, and most have no token and so need no log of their locks. */
  private static boolean hasToken(History history) {
    for (int event = 0; event < history.size(); event++) {
      if (history.token(event) != History.ABSENT) {
        return true;
      }
    }
    return false;
  }

  /** Holders that may be there together do not fence each other off, so their tokens may be any. */
  private static List<Hold> exclusiveHolds(LockLog lock) {
    return lock.holds().stream().filter(lock::isExclusive).toList();
  }

  @Override
  public boolean readsMessages(boolean timed) {
    return false;
  }

  @Override
  public Finding check(Analysis analysis) {
    return check(analysis, false);
  }

  /** Judges a lock whose holder, having re-entered it unseen, may be given its own token again. */
  public Finding checkReentrant(Analysis analysis) {
    return check(analysis, true);
  }

  private Finding check(Analysis analysis, boolean reentrant) {
    if (!appliesTo(analysis)) {
      if (!analysis.hasGrant()) {
        return NO_GRANT;
      }
      return analysis.locks().stream().allMatch(lock -> exclusiveHolds(lock).isEmpty())
          ? Finding.untested("only exclusive holds are fenced, and there was none")
          : Finding.unknown("the lock gives no fencing tokens");
    }
    FindingBuilder findings = new FindingBuilder();
    ToLongFunction<Operation> token = request -> analysis.history().token(request.end());
    SuccessiveHolds successive = new SuccessiveHolds(analysis);
    for (LockLog lock : analysis.locks()) {
      List<Hold> holds = exclusiveHolds(lock);
      List<Operation> tokens =
          holds.stream()
              .map(Hold::request)
              .filter(request -> token.applyAsLong(request) != History.ABSENT)
              .toList();
      if (!tokens.isEmpty()
          && tokens.size() < holds.size() - untokenedAtStart(analysis, holds.get(0))) {
        findings.doubt("some grants of " + lock.name() + " have no token");
      }
      Set<List<Long>> seen = new HashSet<>();
      List<Operation> distinct =
          !reentrant
              ? tokens
              : tokens.stream()
                  .filter(
                      request ->
                          seen.add(
                              List.of(
                                  (long) analysis.history().process(request.invoke()),
                                  token.applyAsLong(request))))
                  .toList();
      new MonotonicNumbers(analysis, name(), "token", token).check(distinct, findings);
      Set<Operation> judged = new HashSet<>(distinct);
      successive.check(
          holds.stream().filter(hold -> judged.contains(hold.request())).toList(),
          name(),
          findings);
    }
    return findings.build();
  }

  /** 1 if a process begins as the holder, which it does without a token, and otherwise 0. */
  private static int untokenedAtStart(Analysis analysis, Hold hold) {
    History history = analysis.history();
    Operation first = hold.request();
    boolean atStart =
        history.hasMessages()
            && analysis.graph().position(first.end()) == 1
            && history.time(first.end()) != History.ABSENT
            && history.time(first.end()) == history.time(first.invoke());
    return atStart && history.token(first.end()) == History.ABSENT ? 1 : 0;
  }
}

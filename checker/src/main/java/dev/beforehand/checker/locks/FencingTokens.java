package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.clocks.MonotonicNumbers;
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
        "Tokens are distinct, and a hold requested after another was granted has the higher one");
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return analysis.locks().stream()
        .flatMap(lock -> lock.holds().stream())
        .anyMatch(hold -> analysis.history().token(hold.grant()) != History.ABSENT);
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
      return analysis.hasGrant() ? Finding.unknown("the lock gives no fencing tokens") : NO_GRANT;
    }
    FindingBuilder findings = new FindingBuilder();
    ToLongFunction<Operation> token = request -> analysis.history().token(request.end());
    for (LockLog lock : analysis.locks()) {
      List<Operation> tokens =
          lock.holds().stream()
              .map(Hold::request)
              .filter(request -> token.applyAsLong(request) != History.ABSENT)
              .toList();
      if (!tokens.isEmpty()
          && tokens.size() < lock.holds().size() - untokenedAtStart(analysis, lock)) {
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
    }
    return findings.build();
  }

  /** 1 if a process begins as the holder, which it does without a token, and otherwise 0. */
  private static int untokenedAtStart(Analysis analysis, LockLog lock) {
    History history = analysis.history();
    Operation first = lock.holds().get(0).request();
    boolean atStart =
        history.hasMessages()
            && analysis.graph().position(first.end()) == 1
            && history.time(first.end()) != History.ABSENT
            && history.time(first.end()) == history.time(first.invoke());
    return atStart && history.token(first.end()) == History.ABSENT ? 1 : 0;
  }
}

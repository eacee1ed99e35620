package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.clocks.MonotonicNumbers;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.List;

/** Fencing tokens order the holds of a lock, so that a resource can refuse a stale holder. */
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
    if (!appliesTo(analysis)) {
      return Finding.unknown(
          analysis.hasGrant() ? "the lock gives no fencing tokens" : MutualExclusion.NO_GRANT);
    }
    FindingBuilder findings = new FindingBuilder();
    for (LockLog lock : analysis.locks()) {
      List<MonotonicNumbers.ReturnedNumber> tokens = new ArrayList<>();
      for (Hold hold : lock.holds()) {
        long token = analysis.history().token(hold.grant());
        if (token != History.ABSENT) {
          tokens.add(new MonotonicNumbers.ReturnedNumber(hold.request(), token));
        }
      }
      if (!tokens.isEmpty() && tokens.size() < lock.holds().size()) {
        findings.doubt("some grants of " + lock.name() + " have no token");
      }
      new MonotonicNumbers(analysis, name(), "token", findings).check(tokens);
    }
    return findings.build();
  }
}

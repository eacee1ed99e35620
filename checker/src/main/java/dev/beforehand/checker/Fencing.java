package dev.beforehand.checker;

import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.List;

/** Fencing tokens order the holds of a lock, so that a resource can refuse a stale holder. */
final class Fencing implements Property {
  @Override
  public String name() {
    return "fencing";
  }

  @Override
  public String description() {
    return "Tokens are distinct, and a hold requested after another was granted has the higher one";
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
          analysis.hasGrant() ? "the lock gives no fencing tokens" : Exclusion.NO_GRANT);
    }
    Tally tally = new Tally();
    for (LockLog lock : analysis.locks()) {
      List<RisingNumbers.Issued> tokens = new ArrayList<>();
      for (Hold hold : lock.holds()) {
        long token = analysis.history().token(hold.grant());
        if (token != History.ABSENT) {
          tokens.add(new RisingNumbers.Issued(hold.request(), token));
        }
      }
      if (!tokens.isEmpty() && tokens.size() < lock.holds().size()) {
        tally.doubt("some grants of " + lock.name() + " have no token");
      }
      new RisingNumbers(analysis, name(), "token", tally).check(tokens);
    }
    return tally.finding();
  }
}

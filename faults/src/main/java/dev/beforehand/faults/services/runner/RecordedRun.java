package dev.beforehand.faults.services.runner;

import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import org.jspecify.annotations.Nullable;

/**
 * One run on a real service.
 *
 * @param contended for a lock, how many grants had a rival that held it or waited for it
 * @param doubt why the run did not test what it was meant to, if so
 */
public record RecordedRun(History history, long contended, @Nullable RunDoubt doubt) {
  /** Ends the history of a session, which may have left something out. */
  static RecordedRun of(
      ServiceSession<?> session, Header header, Ending ending, @Nullable String leftOut) {
    String untrusted = session.whyTimingIsUntrusted();
    String incomplete = leftOut != null ? leftOut : session.whyIncomplete();
    RunDoubt doubt =
        untrusted != null
            ? RunDoubt.untrustedTiming(untrusted)
            : incomplete != null ? RunDoubt.incomplete(incomplete) : null;
    History history =
        session.finish(doubt == null ? header : header.with("doubt", doubt.reason()), ending);
    return new RecordedRun(history, session.contended(), doubt);
  }
}

package dev.beforehand.impl.step;

/** What the host of a mutable node needs of a step, beside the step's context. */
public interface NodeStep extends WriteLog {

  /** Whether the traits say that the node has threads. */
  boolean isThreaded();

  /** The time of the run, which no skew bends. */
  long trueNanos();

  /** Whether the run is for a report, which shows what the node logs. */
  boolean keepsLog();

  /** Notes a line of the node's log, if that is kept. */
  void log(String line);
}

package dev.beforehand.impl.step;

import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.threads.StackTraces;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sends, answers and writes to the store that a mutable node made in one step, in order. The
 * node can crash between any two. Its code always runs to the end of the step, and what it did
 * after the crash is then taken back.
 */
public final class StepOutputs {
  record Write(String words, Runnable undo) {}

  /** One output, with the process and the number of its effects just before it. */
  private record Output(
      int effects, Stamp stamp, ProcessState.Phase phase, Client client, @Nullable Write write) {}

  private static final int MAX_LOG_LINES = 200;

  final long trueNanos;
  final boolean keepsLog;
  private final List<Output> outputs = new ArrayList<>();
  private final List<String> log = new ArrayList<>();

  /** For a step at this time of the run. Only a run for a report keeps what the node logs. */
  public StepOutputs(long trueNanos, boolean keepsLog) {
    this.trueNanos = trueNanos;
    this.keepsLog = keepsLog;
  }

  void log(String line) {
    if (keepsLog && log.size() <= MAX_LOG_LINES) {
      log.add(log.size() < MAX_LOG_LINES ? PlainValues.printed(line) : "...");
    }
  }

  /** Ends the log with the exception that ended the step. */
  void log(Throwable thrown) {
    if (keepsLog) {
      StackTraces.lines(thrown).stream()
          .limit(MAX_LOG_LINES)
          .forEach(line -> log.add(PlainValues.printed(line)));
    }
  }

  /** What the node logged or printed. */
  public List<String> log() {
    return log;
  }

  /** Notes that the step is about to make an output, which is its next effect unless it writes. */
  void add(StepContext<?> step, @Nullable Write write) {
    outputs.add(new Output(step.effects.size(), step.stamp, step.phase, step.client, write));
  }

  public int size() {
    return outputs.size();
  }

  /** An output of this step in words that follow "before it", such as "sent ACK". */
  public String describe(Step whole, int index) {
    Output output = outputs.get(index);
    if (output.write() != null) {
      return output.write().words();
    }
    return whole.effects().get(output.effects()) instanceof Effect.Send send
        ? "sent " + MessageLabels.label(send.message()) + " to " + StepFunction.name(send.to())
        : "answered its client";
  }

  /**
   * The step up to an output, with all writes from that one on taken back. The process must crash
   * next.
   */
  public Step cutBefore(Step whole, int index) {
    for (int i = outputs.size() - 1; i >= index; i--) {
      Write write = outputs.get(i).write();
      if (write != null) {
        write.undo().run();
      }
    }
    Output first = outputs.get(index);
    ProcessState next = whole.next();
    return new Step(
        new ProcessState(next.state(), first.stamp(), first.phase(), next.timers(), first.client()),
        whole.effects().subList(0, first.effects()),
        whole.readTime(),
        whole.draws());
  }
}

package dev.beforehand.faults.run;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;

/**
 * A protocol's message on its way, with its id in the history. The receivers of a broadcast share
 * one. Its methods give the record of each fault that can happen to a single message.
 */
public record MessageEnvelope(String id, Input.Deliver delivery, long sentAt) {

  public AppliedFault lost(int to, long time) {
    return fault(FaultKind.LOSS, to, time, " to ", " was lost");
  }

  public AppliedFault duplicated(int to, long time) {
    return fault(FaultKind.DUPLICATE, to, time, " reached ", " a second time");
  }

  public AppliedFault overtook(MessageEnvelope earlier, int to, long time) {
    return fault(
        FaultKind.REORDER,
        to,
        time,
        " overtook its earlier " + earlier.label() + " on the way to ",
        "");
  }

  public String label() {
    return MessageLabels.label(delivery.message());
  }

  private AppliedFault fault(FaultKind kind, int to, long time, String before, String after) {
    List<String> ends = List.of(StepFunction.name(delivery.from()), StepFunction.name(to));
    String detail = ends.get(0) + "'s " + label() + before + ends.get(1) + after;
    return new AppliedFault(kind.toString(), ends, id, time, null, detail);
  }
}

package dev.beforehand.faults.net.node;

import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.MessageLabels;

/** A protocol's message on its way. */
public record MessageEnvelope(String id, Input.Deliver delivery, long sentAt) {
  String label() {
    return MessageLabels.label(delivery.message());
  }
}

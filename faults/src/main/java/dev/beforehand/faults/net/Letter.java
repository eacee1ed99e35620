package dev.beforehand.faults.net;

import dev.beforehand.impl.Input;
import dev.beforehand.impl.Messages;

/** A protocol's message on its way. */
record Letter(String id, Input.Deliver delivery, long sentAt) {
  String label() {
    return Messages.label(delivery.message());
  }
}

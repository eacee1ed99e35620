package dev.beforehand.faults.exec;

/** A node broke the protocol. The message is what it did, as a predicate that lacks its subject. */
final class BadOutputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadOutputException(String deed) {
    super(deed);
  }

  BadOutputException(String deed, NodeMessage message) {
    this(deed + ": " + message.quote());
  }
}

package dev.beforehand.impl.step;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A protocol or clock threw, or broke a rule of the API. The message names the handler. */
public final class ProtocolException extends RuntimeException {
  private final transient List<Effect> effects;

  public ProtocolException(String message, List<Effect> effects, @Nullable Throwable cause) {
    super(message, cause);
    this.effects = List.copyOf(effects);
  }

  /** The events that led into the handler, such as the receipt, which belong in the history. */
  public List<Effect> effects() {
    return effects;
  }
}

package dev.beforehand.faults.toxiproxy;

import org.jspecify.annotations.Nullable;

/** Toxiproxy refused a call or did not answer in time, so a fault may not have been applied. */
public final class ToxiproxyException extends RuntimeException {
  ToxiproxyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

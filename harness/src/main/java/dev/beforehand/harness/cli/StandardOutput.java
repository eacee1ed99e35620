package dev.beforehand.harness.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/**
 * Passes text on until a write fails, as on a full disk or a closed pipe, and then keeps the cause.
 * A {@link PrintWriter} alone would drop it, and try again with every line.
 */
final class StandardOutput extends OutputStream {
  private final OutputStream target;
  private @Nullable IOException failure;

  StandardOutput(OutputStream target) {
    this.target = target;
  }

  @Nullable IOException failure() {
    return failure;
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      if (failure == null) {
        target.write(bytes, offset, length);
      }
    } catch (IOException e) {
      failure = e;
    }
  }
}

package dev.beforehand.examples.jgroups;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jgroups.raft.StateMachine;
import org.jspecify.annotations.Nullable;

/** The state machine. A command is the value to write, or none for a read. */
final class ReplicatedValue implements StateMachine {
  private static final long NONE = Long.MIN_VALUE;

  private long value = NONE;

  static byte[] encode(@Nullable Long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(value == null ? NONE : value).array();
  }

  static @Nullable Long decode(byte[] bytes) {
    long value = ByteBuffer.wrap(bytes).getLong();
    return value == NONE ? null : value;
  }

  @Override
  public byte[] apply(byte[] command, int offset, int length, boolean needsResult) {
    long written = ByteBuffer.wrap(command, offset, length).getLong();
    value = written == NONE ? value : written;
    return encode(value);
  }

  @Override
  public void readContentFrom(DataInput in) throws IOException {
    value = in.readLong();
  }

  @Override
  public void writeContentTo(DataOutput out) throws IOException {
    out.writeLong(value);
  }
}

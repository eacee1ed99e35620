package dev.beforehand.threads.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** An open file of Jimfs, whose writes and forces are recorded. */
final class DiskChannel extends FileChannel {
  private static final int TRANSFER_BYTES = 1 << 16;

  private final SimulatedDisk disk;
  private final FileChannel inner;
  private final String name;
  private final Object key;
  private final boolean appends;
  private final boolean forcesEachWrite;

  DiskChannel(
      SimulatedDisk disk,
      FileChannel inner,
      String name,
      Object key,
      boolean appends,
      boolean forcesEachWrite) {
    this.disk = disk;
    this.inner = inner;
    this.name = name;
    this.key = key;
    this.appends = appends;
    this.forcesEachWrite = forcesEachWrite;
  }

  @Override
  public int write(ByteBuffer source) throws IOException {
    long position = appends ? inner.size() : inner.position();
    ByteBuffer written = source.duplicate();
    inner.write(source);
    return recordWrite(position, written);
  }

  @Override
  public int write(ByteBuffer source, long position) throws IOException {
    long actual = appends ? inner.size() : position;
    ByteBuffer written = source.duplicate();
    inner.write(source, position);
    return recordWrite(actual, written);
  }

  /** Jimfs always writes the whole buffer. */
  private int recordWrite(long position, ByteBuffer written) throws IOException {
    byte[] bytes = new byte[written.remaining()];
    written.get(bytes);
    if (bytes.length > 0) {
      disk.record("wrote to " + name, new DiskJournal.Write(key, Math.toIntExact(position), bytes));
    }
    if (forcesEachWrite) {
      force(false);
    }
    return bytes.length;
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
    long written = 0;
    for (int i = offset; i < offset + length; i++) {
      written += write(sources[i]);
    }
    return written;
  }

  @Override
  public long transferFrom(ReadableByteChannel source, long position, long count)
      throws IOException {
    long done = 0;
    while (done < count && position <= size()) {
      ByteBuffer part = ByteBuffer.allocate((int) Math.min(TRANSFER_BYTES, count - done));
      if (source.read(part) <= 0) {
        break;
      }
      done += write(part.flip(), position + done);
    }
    return done;
  }

  @Override
  public FileChannel truncate(long size) throws IOException {
    long before = inner.size();
    inner.truncate(size);
    if (size < before) {
      disk.record("truncated " + name, new DiskJournal.Truncate(key, (int) size));
    }
    return this;
  }

  @Override
  public void force(boolean metadata) throws IOException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
    disk.record("forced " + name, new DiskJournal.Force(key));
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long position, long size) {
    throw new UnsupportedOperationException("a file of the simulated disk cannot be mapped");
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    return inner.read(target);
  }

  @Override
  public int read(ByteBuffer target, long position) throws IOException {
    return inner.read(target, position);
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
    return inner.read(targets, offset, length);
  }

  @Override
  public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
    return inner.transferTo(position, count, target);
  }

  @Override
  public long position() throws IOException {
    return inner.position();
  }

  @Override
  public FileChannel position(long position) throws IOException {
    inner.position(position);
    return this;
  }

  @Override
  public long size() throws IOException {
    return inner.size();
  }

  @Override
  public FileLock lock(long position, long size, boolean shared) throws IOException {
    return inner.lock(position, size, shared);
  }

  @Override
  public FileLock tryLock(long position, long size, boolean shared) throws IOException {
    return inner.tryLock(position, size, shared);
  }

  @Override
  protected void implCloseChannel() throws IOException {
    inner.close();
  }
}

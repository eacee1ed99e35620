package dev.beforehand.faults.net.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.faults.live.HostPort;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * A TCP connection that carries length-prefixed frames, and opens with a secret and a purpose. One
 * thread may read while another writes.
 */
public final class FramedSocket implements AutoCloseable {
  /** What the connecting side wants: to send commands, or to read the journal. */
  public static final String COMMANDS = "orders";

  public static final String JOURNAL = "journal";

  private static final int MAX_HELLO_BYTES = 200;
  private static final int MAX_FRAME_BYTES = 1 << 30;
  private static final int CONNECT_MILLIS = 10_000;

  private final Socket socket;
  private final DataInputStream in;
  private final DataOutputStream out;

  public FramedSocket(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  /** Connects, and says hello with the run's secret and the purpose of the connection. */
  public static FramedSocket connect(HostPort address, String secret, String purpose)
      throws IOException {
    Socket socket = new Socket(java.net.Proxy.NO_PROXY);
    try {
      socket.connect(new InetSocketAddress(address.host(), address.port()), CONNECT_MILLIS);
      FramedSocket wire = new FramedSocket(socket);
      wire.send((secret + purpose).getBytes(UTF_8));
      return wire;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** The purpose of the link from one incarnation of a process to one of another. */
  public static String linkName(int fromIncarnation, int toIncarnation) {
    return fromIncarnation + ">" + toIncarnation;
  }

  /** The purpose of this connection. Nothing more is read from one that lacks the secret. */
  public String readPurpose(String secret) throws IOException {
    byte[] hello = read(MAX_HELLO_BYTES);
    byte[] expected = secret.getBytes(UTF_8);
    if (hello.length < expected.length
        || !MessageDigest.isEqual(expected, Arrays.copyOf(hello, expected.length))) {
      throw new IOException("the connection does not belong to this run");
    }
    return new String(hello, expected.length, hello.length - expected.length, UTF_8);
  }

  public void send(byte[] frame) throws IOException {
    out.writeInt(frame.length);
    out.write(frame);
    out.flush();
  }

  public void send(long number) throws IOException {
    out.writeLong(number);
    out.flush();
  }

  public byte[] read() throws IOException {
    return read(MAX_FRAME_BYTES);
  }

  private byte[] read(int limit) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > limit) {
      throw new IOException("a frame of " + length + " bytes");
    }
    byte[] frame = new byte[length];
    in.readFully(frame);
    return frame;
  }

  public long readNumber() throws IOException {
    return in.readLong();
  }

  /** How long a read may wait; 0 is for ever. */
  public void timeout(int millis) throws IOException {
    socket.setSoTimeout(millis);
  }

  public boolean isClosed() {
    return socket.isClosed();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

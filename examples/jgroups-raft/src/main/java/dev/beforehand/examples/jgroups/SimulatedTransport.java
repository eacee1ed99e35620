package dev.beforehand.examples.jgroups;

import dev.beforehand.impl.nodes.Environment;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jgroups.Header;
import org.jgroups.Message;
import org.jgroups.PhysicalAddress;
import org.jgroups.conf.ClassConfigurator;
import org.jgroups.protocols.TP;
import org.jgroups.stack.IpAddress;
import org.jgroups.util.ByteArrayDataInputStream;
import org.jgroups.util.Util;

/** The one part of JGroups that is replaced: it gives packets to the simulator's network. */
final class SimulatedTransport extends TP {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int FIRST_PORT = 1000;

  /** The protocols that put their headers on others' messages, the lowest first. */
  private static final List<String> CARRIERS =
      List.of("TpHeader", "NakAckHeader2", "UnicastHeader3");

  static {
    ClassConfigurator.addProtocol((short) 2000, SimulatedTransport.class);
  }

  private final Environment<byte[]> environment;

  SimulatedTransport(Environment<byte[]> environment) {
    this.environment = environment;
    setBindAddress(LOOPBACK);
  }

  private static IpAddress addressOf(int process) {
    return new IpAddress(LOOPBACK, FIRST_PORT + process);
  }

  void receive(int from, byte[] packet) {
    receive(addressOf(from), packet, 0, packet.length);
  }

  @Override
  public void sendUnicast(PhysicalAddress to, byte[] data, int offset, int length) {
    int process = ((IpAddress) to).getPort() - FIRST_PORT;
    environment.send(process, Arrays.copyOfRange(data, offset, offset + length));
  }

  @Override
  protected void sendToAll(byte[] data, int offset, int length) {
    for (int process : environment.servers()) {
      if (process != environment.self()) {
        sendUnicast(addressOf(process), data, offset, length);
      }
    }
  }

  /** Names a packet after the topmost header of its first message. */
  static String kindOf(byte[] packet) {
    // Two bytes of version and one of flags come first.
    ByteArrayDataInputStream in = new ByteArrayDataInputStream(packet, 3, packet.length - 3);
    Message message;
    try {
      message =
          (packet[2] & LIST) == 0
              ? Util.readMessage(in)
              : Util.readMessageList(in, (short) 0).get(0);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
    String kind = CARRIERS.get(0);
    for (Header header : message.getHeaders().values()) {
      String name = header.getClass().getSimpleName();
      if (CARRIERS.contains(kind) && !name.equals(CARRIERS.get(0))) {
        kind = name;
      }
    }
    return kind.replace("Header", "").toUpperCase(Locale.ROOT);
  }

  @Override
  protected PhysicalAddress getPhysicalAddress() {
    return addressOf(environment.self());
  }

  @Override
  public boolean supportsMulticasting() {
    return true;
  }

  @Override
  public String getInfo() {
    return "simulated";
  }

  @Override
  protected void startDiagnostics() {}

  @Override
  protected void fetchLocalAddresses() {}
}

package dev.beforehand.examples.locks.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.services.ServerCluster;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.Member;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * A Redis master, a replica and a Sentinel. They save nothing. Sentinel repoints a replica whose
 * master is not at the address that it monitors, so each server has one advertised address for all.
 */
public final class RedisSentinel implements ServerCluster {
  /** The number of the Sentinel among the servers. */
  public static final int SENTINEL = 2;

  /** The name under which it monitors the master. */
  public static final String MASTER = "primary";

  private static final int TIMEOUT_MILLIS = 5000;

  private final List<Member> members = new ArrayList<>();
  private final List<Address> advertised = new ArrayList<>();

  /** A cluster whose two Redis servers also get these options. */
  public RedisSentinel(Setup setup, Launcher launcher, String... options) throws IOException {
    for (int server = 0; server < SENTINEL; server++) {
      Address own = Server.freeAddress();
      advertised.add(setup.advertised(server, own));
      List<String> command = command(own, "--save", "", "--repl-diskless-sync-delay", "0");
      command.addAll(List.of("--replica-announce-port", "" + advertised.get(server).port()));
      if (server > 0) {
        command.addAll(
            List.of("--replicaof", advertised.get(0).host(), "" + advertised.get(0).port()));
      }
      command.addAll(List.of(options));
      members.add(launcher.server(setup.folder(server), own, command));
    }
    Path configuration =
        Files.write(
            setup.folder(SENTINEL).resolve("sentinel.conf"),
            List.of(
                "sentinel monitor %s %s %d 1"
                    .formatted(MASTER, advertised.get(0).host(), advertised.get(0).port()),
                "sentinel down-after-milliseconds " + MASTER + " 2000",
                "sentinel failover-timeout " + MASTER + " 5000"));
    Address own = Server.freeAddress();
    List<String> command = command(own, "--sentinel");
    command.add(1, configuration.toString());
    members.add(launcher.server(setup.folder(SENTINEL), own, command));
  }

  /** The cluster as processes of this machine. */
  public static Layout processes(String... options) {
    return setup -> new RedisSentinel(setup, Launcher.PROCESSES, options);
  }

  private static List<String> command(Address own, String... options) {
    List<String> command =
        new ArrayList<>(List.of("redis-server", "--bind", own.host(), "--port", "" + own.port()));
    command.addAll(List.of(options));
    return command;
  }

  @Override
  public List<Member> members() {
    return members;
  }

  @Override
  public boolean holdsData(int server) {
    return server != SENTINEL;
  }

  /** Sentinel begins each connection by naming itself. */
  @Override
  public OptionalInt callerOf(String opening) {
    return opening.contains("sentinel-") ? OptionalInt.of(SENTINEL) : OptionalInt.empty();
  }

  @Override
  public boolean isPrimary(int server) throws IOException {
    return ask(SENTINEL, "SENTINEL get-master-addr-by-name " + MASTER)
        .contains("" + advertised.get(server).port());
  }

  @Override
  public boolean isReady() throws IOException {
    // By default, Sentinel takes 10 s to find a replica, and as long to demote an old master.
    ask(SENTINEL, "SENTINEL debug info-period 1000 publish-period 500");
    List<String> replica = ask(SENTINEL, "SENTINEL replicas " + MASTER);
    return field(ask(SENTINEL, "SENTINEL master " + MASTER), "flags").equals("master")
        && field(replica, "flags").equals("slave")
        && field(replica, "master-link-status").equals("ok")
        && ask(isPrimary(0) ? 0 : 1, "SET ready yes", "WAIT 1 500").contains(":1");
  }

  private static String field(List<String> reply, String name) {
    return reply.contains(name) ? reply.get(reply.indexOf(name) + 1) : "";
  }

  /** The lines of a server's replies, without those that give a length. */
  private List<String> ask(int server, String... commands) throws IOException {
    Address address = members.get(server).clientAddress();
    try (Socket socket = new Socket(address.host(), address.port())) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket
          .getOutputStream()
          .write((String.join("\r\n", commands) + "\r\nPING\r\n").getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
          .lines()
          .takeWhile(line -> !line.equals("+PONG"))
          .filter(line -> !line.matches("[*$]\\d+"))
          .toList();
    }
  }
}

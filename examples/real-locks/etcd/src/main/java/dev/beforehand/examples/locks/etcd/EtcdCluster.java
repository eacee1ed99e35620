package dev.beforehand.examples.locks.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.examples.locks.servers.Launcher;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.services.ServerCluster;
import java.io.IOException;
import java.lang.reflect.Member;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Three members of etcd. Each has one peer address for all, since that is a part of its identity.
 */
public final class EtcdCluster implements ServerCluster {
  private static final int SIZE = 3;
  private static final int TIMEOUT_MILLIS = 3000;
  private static final Pattern LEADS =
      Pattern.compile("\"member_id\":\"(\\d+)\".*\"leader\":\"\\1\"");

  private final List<Member> members = new ArrayList<>();
  private final List<String> peerUrls = new ArrayList<>();

  public EtcdCluster(Setup setup, Launcher launcher) throws IOException {
    List<Address> peerPorts = new ArrayList<>();
    for (int server = 0; server < SIZE; server++) {
      peerPorts.add(Server.freeAddress());
      peerUrls.add("http://" + setup.advertised(server, peerPorts.get(server)));
    }
    String all =
        IntStream.range(0, SIZE)
            .mapToObj(server -> "m" + server + "=" + peerUrls.get(server))
            .collect(Collectors.joining(","));
    for (int server = 0; server < SIZE; server++) {
      Address clients = Server.freeAddress();
      List<String> command =
          List.of(
              "etcd",
              "--name=m" + server,
              "--listen-client-urls=http://" + clients,
              "--advertise-client-urls=http://" + clients,
              "--listen-peer-urls=http://" + peerPorts.get(server),
              "--initial-advertise-peer-urls=" + peerUrls.get(server),
              "--initial-cluster=" + all,
              "--unsafe-no-fsync",
              "--pre-vote",
              "--heartbeat-interval=200",
              "--election-timeout=1000");
      members.add(launcher.server(setup.folder(server), clients, command));
    }
  }

  /** The cluster as processes of this machine. */
  public static Layout processes() {
    return setup -> new EtcdCluster(setup, Launcher.PROCESSES);
  }

  @Override
  public List<Member> members() {
    return members;
  }

  /** A member sends its own peer address in a header. */
  @Override
  public OptionalInt callerOf(String opening) {
    return IntStream.range(0, SIZE)
        .filter(server -> opening.contains(": " + peerUrls.get(server) + "\r"))
        .findFirst();
  }

  @Override
  public boolean isPrimary(int server) throws IOException {
    return LEADS.matcher(post(server, "/v3/maintenance/status", "{}")).find();
  }

  /** A linearizable read returns only from a member that has a leader and has caught up. */
  @Override
  public boolean isReady() throws IOException {
    for (int server = 0; server < SIZE; server++) {
      post(server, "/v3/kv/range", "{\"key\":\"AA==\"}");
    }
    return true;
  }

  private String post(int server, String path, String body) throws IOException {
    var request =
        (HttpURLConnection)
            URI.create("http://" + members.get(server).clientAddress() + path)
                .toURL()
                .openConnection(Proxy.NO_PROXY);
    try {
      request.setReadTimeout(TIMEOUT_MILLIS);
      request.setDoOutput(true);
      request.getOutputStream().write(body.getBytes(UTF_8));
      return new String(request.getInputStream().readAllBytes(), UTF_8);
    } finally {
      request.disconnect();
    }
  }
}

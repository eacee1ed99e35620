package dev.beforehand.harness.real;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.faults.net.NodeLaunchSpec;
import dev.beforehand.faults.net.node.NodeServer;
import dev.beforehand.harness.load.ClasspathSearch;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The main class of each real process, and how to call it. It is not for users. */
public final class NodeMain {
  private NodeMain() {}

  /** Takes the protocol, the clock, and then each parameter's name and value, all URL-encoded. */
  public static void main(String[] args) throws IOException {
    List<String> words = Stream.of(args).map(word -> URLDecoder.decode(word, UTF_8)).toList();
    Map<String, String> parameters = new HashMap<>();
    for (int i = 2; i < words.size(); i += 2) {
      parameters.put(words.get(i), words.get(i + 1));
    }
    ProtocolUnderTest subject =
        ProtocolUnderTest.loadSaved(
            words.get(0), words.get(1), parameters, new UserClassLoader(List.of()));
    NodeServer.serve(subject.step(2));
  }

  static NodeLaunchSpec program(ProtocolUnderTest subject, int nodes) {
    if (!subject.loadable()) {
      throw new InputException(
          "real processes make their own protocol and clock, so give their classes, not instances");
    }
    List<String> words = new ArrayList<>(List.of(subject.name(), subject.clockName()));
    subject.parameters().forEach((name, value) -> words.addAll(List.of(name, value)));
    ClassLoader loader = subject.protocol().getClass().getClassLoader();
    return new NodeLaunchSpec(
        subject.step(nodes),
        loader,
        ClasspathSearch.ofThisJvm(loader, subject.classpath()),
        NodeMain.class.getName(),
        words.stream().map(word -> URLEncoder.encode(word, UTF_8)).toList());
  }
}

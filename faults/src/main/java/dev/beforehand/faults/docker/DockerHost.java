package dev.beforehand.faults.docker;

import dev.beforehand.faults.net.NodeHost;
import dev.beforehand.faults.net.NodeLaunchSpec;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import org.testcontainers.containers.wait.strategy.Wait;

/** A container for each process and one for Toxiproxy, on a network of their own. */
public final class DockerHost implements NodeHost {
  private static final int API_PORT = 8474;
  private static final String EVERY_INTERFACE = "0.0.0.0";

  private final DockerEngine engine = new DockerEngine();
  private final NodeLaunchSpec launchSpec;
  private final String javaImage;
  private final Toxiproxy toxiproxy;
  private final String proxyHost;

  /**
   * Starts Toxiproxy.
   *
   * @param javaImage an image with {@code java} on its PATH
   * @param toxiproxyImage an image whose entry point is the server
   */
  public DockerHost(NodeLaunchSpec launchSpec, String javaImage, String toxiproxyImage) {
    this.launchSpec = launchSpec;
    this.javaImage = javaImage;
    try {
      String container =
          engine.start(
              toxiproxyImage,
              API_PORT,
              server ->
                  server
                      .withCommand("-host=" + EVERY_INTERFACE)
                      .withEnv("LOG_LEVEL", "fatal")
                      .waitingFor(Wait.forHttp("/version")));
      Endpoints endpoints = engine.endpoints(container, API_PORT);
      proxyHost = endpoints.forProxies().host();
      toxiproxy = Toxiproxy.borrow(endpoints.forCoordinator().toString(), EVERY_INTERFACE);
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  @Override
  public Toxiproxy toxiproxy() {
    return toxiproxy;
  }

  @Override
  public String proxyHost() {
    return proxyHost;
  }

  @Override
  public NodeMachine machine(String secret) {
    return new NodeContainer(engine, javaImage, launchSpec, secret);
  }

  @Override
  public void close() {
    toxiproxy.close();
    engine.close();
  }
}

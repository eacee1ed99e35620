package dev.beforehand.faults.docker;

import dev.beforehand.faults.net.NodeHost;
import dev.beforehand.faults.net.NodeLaunchSpec;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import org.testcontainers.containers.wait.strategy.Wait;

/** A container for each process and one for Toxiproxy, on a network of their own. */
public final class DockerHost implements NodeHost {
  private static final int API_PORT = 8474;

  private final DockerEngine engine = new DockerEngine();
  private final NodeLaunchSpec launchSpec;
  private final String javaImage;
  private final ClasspathVolume classpath;
  private final Toxiproxy toxiproxy;

  /**
   * Starts Toxiproxy, and copies the class path.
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
              server -> {
                ClasspathVolume.declareIn(server);
                server
                    .withCommand("-host=0.0.0.0")
                    .withEnv("LOG_LEVEL", "fatal")
                    .waitingFor(Wait.forHttp("/version"));
              });
      classpath = new ClasspathVolume(container, launchSpec.classpath());
      classpath.fill(engine);
      Endpoints endpoints = engine.endpoints(container, API_PORT);
      toxiproxy =
          Toxiproxy.borrow(endpoints.forCoordinator().toString(), endpoints.forProxies().host());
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
  public NodeMachine machine(String secret) {
    return new NodeContainer(engine, javaImage, launchSpec, classpath, secret);
  }

  @Override
  public void close() {
    toxiproxy.close();
    engine.close();
  }
}

package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectVolumeResponse;
import com.github.dockerjava.api.model.Container;
import com.github.dockerjava.api.model.Network;
import dev.beforehand.faults.net.RealProcessRunner;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.real.Runners;
import dev.beforehand.histories.InputException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;

/** These use only an engine that is named, since a build should not pull images unasked. */
class DockerRuntimeTest extends RealRuntimeContract {
  private DockerClient docker;

  @BeforeEach
  void connect() {
    skipUnless(System.getenv("DOCKER_HOST") != null, "DOCKER_HOST names no Docker engine");
    docker = DockerClientFactory.instance().client();
  }

  @Override
  Runtimes runtime() {
    return Runtimes.docker();
  }

  @Override
  List<String> started() {
    return Stream.of(
            containers().stream().map(Container::getId),
            docker.listNetworksCmd().exec().stream().map(Network::getId),
            docker.listVolumesCmd().exec().getVolumes().stream()
                .map(InspectVolumeResponse::getName))
        .flatMap(names -> names)
        .sorted()
        .toList();
  }

  private List<Container> containers() {
    return docker
        .listContainersCmd()
        .withShowAll(true)
        .withLabelFilter(List.of("dev.beforehand.run"))
        .exec();
  }

  @Test
  void toxiproxyIsPublishedOnTheEnginesAddressAlone() throws Exception {
    String host = DockerClientFactory.instance().dockerHostIpAddress();
    ProtocolUnderTest subject =
        ProtocolUnderTest.load("lamport", "lamport", Map.of(), new UserClassLoader(List.of()));
    Runner runner =
        Runners.open(runtime(), subject, 2, RealProcessRunner.Speed.AS_PLANNED, null, null);
    try (runner) {
      assertThat(containers().get(0).getPorts())
          .extracting(port -> port.getIp())
          .containsExactly(InetAddress.getAllByName(host)[0].getHostAddress());
    }
  }

  @Test
  void anImageWithoutJavaIsNamed() {
    List<String> before = started();
    String image = Runtimes.docker().toxiproxyImage();
    Experiment experiment =
        on(Beforehand.test("lamport")).nodes(2).runtime(Runtimes.docker().javaImage(image));
    assertThatThrownBy(experiment::run)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the image " + image + " did not start");
    assertThat(started()).isEqualTo(before);
  }
}

package dev.beforehand.harness.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.SingleServer;
import dev.beforehand.impl.clocks.LamportClock;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProtocolUnderTestTest {

  private static List<Path> classpath(List<Path> given) {
    return ProtocolUnderTest.of(SingleServer.class, LamportClock.class, Map.of(), given)
        .classpath();
  }

  @Test
  void mutableNodesMayNeedLibrariesThatTheirClassesDoNotName() {
    assertThat(classpath(List.of()))
        .containsAll(ClasspathSearch.homeOf(SingleServer.class))
        .containsAll(ClasspathSearch.homeOf(Test.class))
        .doesNotContainAnyElementsOf(ClasspathSearch.homeOf(LamportClock.class));
  }

  @Test
  void aGivenClasspathIsKept() {
    assertThat(classpath(List.of(Path.of("mine.jar")))).containsExactly(Path.of("mine.jar"));
  }
}

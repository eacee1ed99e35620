package dev.beforehand.faults.net.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Timestamp;
import dev.beforehand.impl.step.Input;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WireCodecTest {
  private static final Stamp STAMP = Stamp.Vector.of(Map.of("P0", 2L, "P2", 1L));

  private final WireCodec codec = new WireCodec(WireCodecTest.class.getClassLoader());

  private sealed interface Message {}

  private enum Signal implements Message {
    PLAIN,
    WITH_A_BODY {}
  }

  private record Empty() implements Message {}

  private record Forward(Message inner, List<Message> more, Optional<Timestamp> when)
      implements Message {}

  private record Votes(Map<Integer, Long> until, Set<Integer> voters, Duration lease, UUID id) {}

  private record Ticket(int client, int number) {}

  private record Table(Map<Ticket, Signal> byTicket, Map<Signal, Timestamp> bySignal) {}

  private record Box<T>(T content) {}

  private static final class Opaque {
    @Override
    public String toString() {
      return "opaque";
    }
  }

  static Stream<Object> messages() {
    return Stream.of(
        Signal.PLAIN,
        Signal.WITH_A_BODY,
        "a \"text\" \u2028 é",
        7,
        7L,
        new Empty(),
        new Timestamp(new Stamp.Hybrid(5, 1), 2),
        new Forward(
            Signal.PLAIN, List.of(new Empty(), Signal.PLAIN), Optional.of(new Timestamp(STAMP, 1))),
        new Votes(Map.of(1, 2L), Set.of(1, 2, 3), Duration.ofNanos(1500), new UUID(1, 2)),
        new Table(
            Map.of(new Ticket(1, 2), Signal.PLAIN), Map.of(Signal.PLAIN, new Timestamp(STAMP, 0))),
        new Box<>(3L),
        new Box<>(List.of(new Box<>(Signal.PLAIN))));
  }

  @ParameterizedTest
  @MethodSource("messages")
  void aMessageArrivesAsItWasSent(Object message) {
    MessageEnvelope envelope = new MessageEnvelope("p0m1", new Input.Deliver(0, message, STAMP), 5);
    codec.requireSendable(message);
    assertThat(codec.decode(MessageEnvelope.class, codec.encode(MessageEnvelope.class, envelope)))
        .isEqualTo(envelope);
  }

  @Test
  void aMessageThatWouldNotIsRefusedByName() {
    assertThatThrownBy(() -> codec.requireSendable(new Box<>(new Opaque())))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the message BOX cannot be sent as JSON");
  }

  @Test
  void onlyClassesOfDataAreMade() {
    byte[] json = "[\"java.lang.StringBuilder\",\"text\"]".getBytes(UTF_8);
    assertThatThrownBy(() -> codec.decode(Object.class, json)).hasMessageContaining("denied");
  }
}

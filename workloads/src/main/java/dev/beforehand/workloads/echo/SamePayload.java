package dev.beforehand.workloads.echo;

import dev.beforehand.checker.Finding;
import dev.beforehand.workloads.calls.CallListProperty;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The property {@code same-payload}: each echo returns what it was given. */
final class SamePayload extends CallListProperty {

  SamePayload() {
    super("same-payload", "Each call of echo returns its argument", Echo.ECHO);
  }

  @Override
  public boolean isSafety() {
    return true;
  }

  @Override
  protected Finding judge(List<RecordedCall> calls, boolean settled) {
    for (RecordedCall call : calls) {
      if (call.isOk() && !Objects.equals(call.argument(), payload(call))) {
        return violated(
            "%s sent %s, and got back %s"
                .formatted(
                    call.caller(),
                    RecordedCall.show(call.argument()),
                    RecordedCall.show(payload(call))),
            List.of(call.invoke(), call.end()));
      }
    }
    return calls.stream().anyMatch(RecordedCall::isOk)
        ? Finding.holds()
        : Finding.untested("no echo succeeded");
  }

  /** Maelstrom records the whole body of the answer. */
  private static @Nullable Object payload(RecordedCall call) {
    return call.result() instanceof Map<?, ?> body
            && body.containsKey(Echo.ECHO)
            && !body.equals(call.argument())
        ? body.get(Echo.ECHO)
        : call.result();
  }
}

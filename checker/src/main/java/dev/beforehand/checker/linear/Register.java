package dev.beforehand.checker.linear;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One value that is read, written and perhaps compared and set. */
final class Register extends BuiltIn<Register.Content, Register.Access> {

  record Content(@Nullable Object value) {}

  /** A read only {@code needs} a value, a write only {@code gives} one, and a cas does both. */
  record Access(boolean tests, @Nullable Object needs, boolean sets, @Nullable Object gives) {
    static Access read(Call call, @Nullable Object value) {
      return new Access(call.returned(), value, false, null);
    }

    static Access write(@Nullable Object value) {
      return new Access(false, null, true, value);
    }

    boolean isRead() {
      return !sets || (tests && Objects.equals(needs, gives));
    }
  }

  private final @Nullable Object initial;

  Register(String name, @Nullable Object initial, String... operations) {
    super(name, operations);
    this.initial = initial;
  }

  @Override
  public Content initial() {
    return new Content(initial);
  }

  @Override
  Access known(Call call) {
    if (call.f().equals("read")) {
      return Access.read(call, call.result());
    }
    if (call.f().equals("write")) {
      return Access.write(call.value());
    }
    if (call.value() instanceof List<?> pair && pair.size() == 2) {
      return new Access(true, pair.get(0), true, pair.get(1));
    }
    throw new IllegalArgumentException(
        "the value of a cas and of its ok is [from to], not " + Words.value(call.value()));
  }

  @Override
  public @Nullable Content step(Content state, Access access) {
    boolean fits = !access.tests || Objects.equals(state.value, access.needs);
    return !fits ? null : access.sets ? new Content(access.gives) : state;
  }

  @Override
  public boolean isRead(Access access) {
    return access.isRead();
  }

  @Override
  public String describe(Content state) {
    return "the register holds " + Words.value(state.value);
  }

  @Override
  public String refusal(Content state, Access access) {
    return (access.sets ? "the cas would find %s, not %s" : "a read would return %s, not %s")
        .formatted(Words.value(state.value), Words.value(access.needs));
  }

  @Override
  Machine machine(List<Access> actions) {
    return new RegisterMachine(initial, actions);
  }
}

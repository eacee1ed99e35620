package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.ValueLabels;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The models {@code register} and {@code cas-register}: one value that is read and written, and in
 * the latter also compared and set.
 */
public final class RegisterModel
    extends BuiltInModel<RegisterModel.RegisterState, RegisterModel.RegisterAction> {

  record RegisterState(@Nullable Object value) {}

  /** A read only {@code needs} a value, a write only {@code gives} one, and a cas does both. */
  public record RegisterAction(
      boolean tests, @Nullable Object needs, boolean sets, @Nullable Object gives) {
    static RegisterAction read(Call call, @Nullable Object value) {
      return new RegisterAction(call.returned(), value, false, null);
    }

    static RegisterAction write(@Nullable Object value) {
      return new RegisterAction(false, null, true, value);
    }

    public boolean isRead() {
      return !sets || (tests && Objects.equals(needs, gives));
    }
  }

  RegisterModel(String name, @Nullable Object initial, String... operations) {
    super(name, initial, operations);
  }

  @Override
  public RegisterState initial() {
    return new RegisterState(initial);
  }

  @Override
  RegisterAction parse(Call call) {
    if (call.f().equals("read")) {
      return RegisterAction.read(call, call.result());
    }
    if (call.f().equals("write")) {
      return RegisterAction.write(call.value());
    }
    if (call.value() instanceof List<?> pair && pair.size() == 2) {
      return new RegisterAction(true, pair.get(0), true, pair.get(1));
    }
    throw new IllegalArgumentException(
        "the value of a cas and of its ok is [from to], not " + ValueLabels.value(call.value()));
  }

  @Override
  public @Nullable RegisterState step(RegisterState state, RegisterAction access) {
    boolean fits = !access.tests || Objects.equals(state.value, access.needs);
    return !fits ? null : access.sets ? new RegisterState(access.gives) : state;
  }

  @Override
  public List<@Nullable Object> valuesRead(Call call) {
    RegisterAction access = parse(call);
    return access.tests ? Collections.singletonList(access.needs) : List.of();
  }

  @Override
  public List<@Nullable Object> valuesWritten(Call call) {
    RegisterAction access = parse(call);
    return access.sets ? Collections.singletonList(access.gives) : List.of();
  }

  @Override
  public boolean isRead(RegisterAction access) {
    return access.isRead();
  }

  @Override
  public String describe(RegisterState state) {
    return "the register holds " + ValueLabels.value(state.value);
  }

  @Override
  public String refusal(RegisterState state, RegisterAction access) {
    return (access.sets ? "the cas would find %s, not %s" : "a read would return %s, not %s")
        .formatted(ValueLabels.value(state.value), ValueLabels.value(access.needs));
  }

  @Override
  public CompiledModel compile(List<RegisterAction> actions) {
    return new CompiledRegister(initial, actions);
  }
}

package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.ValueLabels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The model {@code versioned-register}, as in Jepsen's test of etcd: a cas-register whose values
 * are {@code [version value]}. Each update adds one to the version, and a version of nil is
 * unknown.
 */
final class VersionedRegisterModel
    extends BuiltInModel<
        VersionedRegisterModel.VersionedState, VersionedRegisterModel.VersionedAction> {
  static final String NAME = "versioned-register";

  record VersionedState(long version, RegisterModel.RegisterState register) {}

  /** The version is the one that was read, or that the update made. */
  record VersionedAction(@Nullable Long version, RegisterModel.RegisterAction access) {}

  private final RegisterModel register;

  VersionedRegisterModel(@Nullable Object initial) {
    super(NAME, initial, "read", "write", "cas");
    register = new RegisterModel(NAME, initial, "read", "write", "cas");
  }

  @Override
  public VersionedState initial() {
    return new VersionedState(0, register.initial());
  }

  @Override
  VersionedAction parse(Call call) {
    Call plain = withoutVersion(call);
    return new VersionedAction(
        call.result() instanceof List<?> pair && pair.get(0) instanceof Long version
            ? version
            : null,
        register.parse(plain));
  }

  private static Call withoutVersion(Call call) {
    return new Call(
        call.process(),
        call.f(),
        withoutVersion(call.argument()),
        withoutVersion(call.result()),
        call.returned());
  }

  private static @Nullable Object withoutVersion(@Nullable Object value) {
    if (value instanceof List<?> pair
        && pair.size() == 2
        && (pair.get(0) == null || pair.get(0) instanceof Long)) {
      return pair.get(1);
    }
    if (value != null) {
      throw new IllegalArgumentException(
          "a value is [version value], not " + ValueLabels.value(value));
    }
    return null;
  }

  @Override
  public @Nullable VersionedState step(VersionedState state, VersionedAction action) {
    RegisterModel.RegisterState next = register.step(state.register, action.access);
    long version = versionAfter(state, action);
    return next == null || (action.version != null && action.version != version)
        ? null
        : new VersionedState(version, next);
  }

  private static long versionAfter(VersionedState state, VersionedAction action) {
    return state.version + (action.access.sets() ? 1 : 0);
  }

  @Override
  public List<@Nullable Object> valuesRead(Call call) {
    return register.valuesRead(withoutVersion(call));
  }

  @Override
  public List<@Nullable Object> valuesWritten(Call call) {
    return register.valuesWritten(withoutVersion(call));
  }

  @Override
  public boolean isRead(VersionedAction action) {
    return !action.access.sets();
  }

  @Override
  public String describe(VersionedState state) {
    return register.describe(state.register) + " at version " + state.version;
  }

  @Override
  public String refusal(VersionedState state, VersionedAction action) {
    return register.step(state.register, action.access) == null
        ? register.refusal(state.register, action.access)
        : "the version would be %d, not %d".formatted(versionAfter(state, action), action.version);
  }
}

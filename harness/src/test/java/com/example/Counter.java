package com.example;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.Model;

/** The model of the manual's page on linearizability. */
public final class Counter implements Model<Long, Counter.Action> {
  public record Action(boolean reads, Long number) {}

  @Override
  public Long initial() {
    return 0L;
  }

  @Override
  public Action action(Call call) {
    return switch (call.f()) {
      case "add" -> new Action(false, (Long) call.argument());
      case "read" -> new Action(true, (Long) call.result());
      default -> throw new IllegalArgumentException("a counter has add and read");
    };
  }

  @Override
  public Long step(Long count, Action action) {
    if (action.reads()) {
      return count.equals(action.number()) ? count : null;
    }
    return count + action.number();
  }

  @Override
  public boolean isRead(Action action) {
    return action.reads();
  }
}

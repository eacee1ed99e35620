package dev.beforehand.impl.workloads;

import dev.beforehand.impl.Workload;
import java.util.List;

/** The built-in workloads. */
public final class Workloads {
  private Workloads() {}

  /** Each client calls {@code acquire}, and {@code release} once it holds the lock. */
  public static LockWorkload lock() {
    return new LockWorkload(List.of(), false, 0);
  }

  /** Each client calls {@code stamp}, whose result is a number. */
  public static Workload<?> globalClock() {
    return new GlobalClockWorkload();
  }

  /** Clients read, write and cas the registers of these keys, or with none given, of {@code x}. */
  public static RegisterWorkload register(String... keys) {
    return new RegisterWorkload(keys.length == 0 ? List.of("x") : List.of(keys));
  }
}

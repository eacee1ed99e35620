package com.example;

import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.util.List;

/** The workload of the manual's page on operations. A client remembers how much it adds. */
public final class CounterWorkload implements Workload<Long> {
  @Override
  public List<String> properties() {
    return List.of("linearizable", "progress");
  }

  @Override
  public Long newClient(int client, int clients) {
    return client + 1L;
  }

  @Override
  public List<Invocation> next(Long amount) {
    return List.of(Invocation.of("read"), new Invocation("add", null, amount));
  }

  @Override
  public Long after(Long amount, Invocation call, EventType outcome, Object result) {
    return amount;
  }
}

package com.example;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.workloads.uniqueids.UniqueIds;

/**
 * Each process joins its number to a count of its own. With no {@code separator}, the number is
 * added to the count, so that ids repeat. So they do after a restart, which forgets the count.
 */
public final class CountingIds implements Service<Integer, Void> {
  private final boolean separator;

  public CountingIds(Parameters parameters) {
    separator = parameters.flag("separator", true);
  }

  @Override
  public Traits traits() {
    return Traits.of(new UniqueIds()).withoutClock();
  }

  @Override
  public Integer initial(Context<Void> context) {
    return 0;
  }

  @Override
  public Integer onCall(Integer count, Request request, Context<Void> context) {
    context.ok(request, separator ? context.self() + "-" + count : context.self() + count);
    return count + 1;
  }

  @Override
  public Integer onMessage(Integer count, Received<Void> received, Context<Void> context) {
    return count;
  }
}

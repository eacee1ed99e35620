package com.example.faulty;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;

/** A lock that only process 0 ever gets. Its state is how often the process has asked. */
abstract class SoleHolder implements Protocol<Integer, String> {
  @Override
  public Integer initial(Context<String> context) {
    return 0;
  }

  @Override
  public Integer onRequest(Integer requests, Context<String> context) {
    if (context.self() == 0) {
      context.grant();
    }
    return requests + 1;
  }

  @Override
  public Integer onRelease(Integer requests, Context<String> context) {
    return requests;
  }

  @Override
  public Integer onMessage(Integer requests, Received<String> received, Context<String> context) {
    return requests;
  }
}

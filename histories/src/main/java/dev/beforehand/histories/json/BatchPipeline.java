package dev.beforehand.histories.json;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes items to a consumer in order, a batch at a time, so that another core can take one batch
 * while the caller makes the next. What the consumer throws is thrown by a later call here.
 */
final class BatchPipeline<T> {
  static final int BATCH = 4096;

  private final Consumer<T> consumer;
  private List<T> batch = new ArrayList<>();
  private @Nullable ForkJoinTask<?> running;

  BatchPipeline(Consumer<T> consumer) {
    this.consumer = consumer;
  }

  void add(T item) {
    batch.add(item);
    if (batch.size() == BATCH) {
      running = ForkJoinTask.adapt(next()).fork();
    }
  }

  /** Returns when the consumer has had every item. After a failure it gets no more. */
  void finish() {
    next().run();
  }

  private Runnable next() {
    if (running != null) {
      running.join();
    }
    List<T> items = batch;
    batch = new ArrayList<>(items.size());
    return () -> items.forEach(consumer);
  }
}

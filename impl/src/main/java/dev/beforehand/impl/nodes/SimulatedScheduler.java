package dev.beforehand.impl.nodes;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.step.ContextMisuseException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A node's executor. A task with a delay is a timer of its process, and others join the step. */
final class SimulatedScheduler extends AbstractExecutorService implements ScheduledExecutorService {
  private static final int MAX_TASKS_IN_A_STEP = 1_000_000;
  private static final long MAX_DELAY_NANOS = Duration.ofDays(365).toNanos();

  private final StepAccess access;
  private final Queue<Runnable> queued = new ArrayDeque<>();
  private final Map<String, Task<?>> timers = new HashMap<>();
  private final TimerNames names = new TimerNames();
  private boolean shutDown;

  SimulatedScheduler(StepAccess access) {
    this.access = access;
  }

  void fire(String timer) {
    names.release(timer);
    requireNonNull(timers.remove(timer)).run();
  }

  /** Runs the tasks that have no delay, and those that they add. */
  void runQueued() {
    for (int count = 0; !queued.isEmpty(); count++) {
      if (count == MAX_TASKS_IN_A_STEP) {
        throw new ContextMisuseException(
            "never ends: it ran " + MAX_TASKS_IN_A_STEP + " tasks with no delay");
      }
      queued.remove().run();
    }
  }

  @Override
  public void execute(Runnable task) {
    requireOpen();
    queued.add(task);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return new Task<>(task, null, 0).after(unit.toNanos(delay));
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
    return new Task<>(task).after(unit.toNanos(delay));
  }

  /**
   * A task takes no virtual time, so a fixed rate is a fixed delay. Runs that a pause took are not
   * made up.
   */
  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long first, long period, TimeUnit unit) {
    return scheduleWithFixedDelay(task, first, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long first, long period, TimeUnit unit) {
    if (period <= 0) {
      throw new IllegalArgumentException("the period must be above 0");
    }
    return new Task<>(task, null, unit.toNanos(period)).after(unit.toNanos(first));
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
    return new Task<>(task, result, 0);
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
    return new Task<>(task);
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks) {
    throw refuseToWait();
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long limit, TimeUnit unit) {
    throw refuseToWait();
  }

  /** Takes no more tasks, and stops those that repeat. */
  @Override
  public void shutdown() {
    shutDown = true;
    List.copyOf(timers.values()).stream()
        .filter(task -> task.periodNanos > 0)
        .forEach(task -> task.cancel(false));
  }

  @Override
  public List<Runnable> shutdownNow() {
    shutDown = true;
    List<Runnable> left = new ArrayList<>(queued);
    left.addAll(timers.values());
    queued.clear();
    List.copyOf(timers.values()).forEach(task -> task.cancel(false));
    return left;
  }

  @Override
  public boolean isShutdown() {
    return shutDown;
  }

  @Override
  public boolean isTerminated() {
    return shutDown && queued.isEmpty() && timers.isEmpty();
  }

  @Override
  public boolean awaitTermination(long limit, TimeUnit unit) {
    return isTerminated();
  }

  private void requireOpen() {
    access.requireOwnStep();
    if (shutDown) {
      throw new RejectedExecutionException("the scheduler was shut down");
    }
  }

  private RuntimeException refuseToWait() {
    return access.refuse(
        new ContextMisuseException("waited for a task, which cannot run until it has returned"));
  }

  /** A timer is named after the class of its task. Lambdas have none of their own. */
  private String freeName(Class<?> type, long delayNanos) {
    String kind = ClassNames.named(type).getSimpleName();
    return names.take(ClassNames.isNameless(type) ? TimerNames.withSize(kind, delayNanos) : kind);
  }

  private final class Task<V> extends FutureTask<V> implements ScheduledFuture<V> {
    private final Object code;
    private final long periodNanos;
    private String timer = "";
    private long dueNanos;
    private @Nullable Throwable thrown;

    Task(Runnable code, @Nullable V result, long periodNanos) {
      super(Executors.callable(code, result));
      this.code = code;
      this.periodNanos = periodNanos;
    }

    Task(Callable<V> code) {
      super(code);
      this.code = code;
      this.periodNanos = 0;
    }

    Task<V> after(long delayNanos) {
      setTimer(delayNanos);
      return this;
    }

    /** No run lasts as long as the longest delay, which stands for never. */
    private void setTimer(long delayNanos) {
      requireOpen();
      long delay = Math.max(0, Math.min(delayNanos, MAX_DELAY_NANOS));
      dueNanos = access.read(Context::now) + delay;
      if (delay < MAX_DELAY_NANOS) {
        timer = freeName(code.getClass(), delay);
        timers.put(timer, this);
        access.use(context -> context.setTimer(timer, Duration.ofNanos(delay)));
      }
    }

    @Override
    public void run() {
      if (periodNanos == 0) {
        super.run();
      } else if (runAndReset() && !shutDown) {
        setTimer(periodNanos);
      }
      if (thrown instanceof Error error) {
        throw error;
      }
      // Whoever gives a Callable asks for its outcome. Nobody would hear of a Runnable's failure.
      if (thrown != null && code instanceof Runnable) {
        throw thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown);
      }
    }

    @Override
    protected void setException(Throwable failure) {
      thrown = failure;
      super.setException(failure);
    }

    /** Never interrupts, since the thread is the simulator's. */
    @Override
    public boolean cancel(boolean interrupt) {
      access.requireOwnStep();
      if (timers.remove(timer, this)) {
        names.release(timer);
        access.use(context -> context.cancelTimer(timer));
      }
      return super.cancel(false);
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
      if (!isDone()) {
        throw refuseToWait();
      }
      return super.get();
    }

    @Override
    public V get(long limit, TimeUnit unit) throws InterruptedException, ExecutionException {
      return get();
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(dueNanos - access.read(Context::now), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
  }
}

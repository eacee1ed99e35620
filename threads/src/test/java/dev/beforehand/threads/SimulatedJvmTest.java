package dev.beforehand.threads;

import static dev.beforehand.threads.Programs.millis;
import static dev.beforehand.threads.Programs.run;
import static dev.beforehand.threads.Programs.sleep;
import static dev.beforehand.threads.Programs.together;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.beforehand.threads.Programs.Main;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.ReferenceQueue;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

// The programs are as careless and as old-fashioned as the code that users bring.
@SuppressWarnings({
  "FutureReturnValueIgnored",
  "JdkObsolete",
  "JavaUtilDate",
  "StreamResourceLeak",
  "ImmutableEnumChecker"
})
class SimulatedJvmTest {
  private static final long HOUR_MILLIS = 3_600_000;
  private static int counter;
  private static volatile boolean flag;

  enum Singleton {
    INSTANCE;
    int uses;
  }

  enum Colour {
    RED,
    GREEN,
    BLUE,
    CYAN,
    BLACK;
    static final List<Colour> SEEN = new ArrayList<>();
  }

  interface Constants {
    AtomicInteger USES = new AtomicInteger();
  }

  static final class Slow {
    static final long LOADED_AT;

    static {
      sleep(1000);
      LOADED_AT = millis();
    }
  }

  static final class Broken {
    static final int VALUE = Integer.parseInt("x");
  }

  static final class Registering {
    static {
      counter += 10;
    }
  }

  static final class Key {}

  record Point(int x, List<Colour> colours) {}

  @Test
  void everyClockShowsVirtualTime() {
    Object times =
        run(
            () -> {
              long before = System.nanoTime();
              HOURS.sleep(1);
              LongSupplier reference = System::currentTimeMillis;
              return LongStream.of(
                      reference.getAsLong(),
                      Instant.now().toEpochMilli(),
                      new Date().getTime(),
                      Calendar.getInstance().getTimeInMillis(),
                      Programs.START_MILLIS + (System.nanoTime() - before) / 1_000_000)
                  .distinct()
                  .boxed()
                  .toList();
            });
    assertThat(times).isEqualTo(List.of(Programs.START_MILLIS + HOUR_MILLIS));
  }

  static Stream<Named<Main>> waitsOfAnHour() {
    return Stream.of(
        named("reference queue", () -> new ReferenceQueue<>().remove(HOUR_MILLIS)),
        named(
            "pipe",
            () -> {
              PipedOutputStream out = new PipedOutputStream();
              PipedInputStream in = new PipedInputStream(out);
              new Thread(
                      () -> {
                        sleep(HOUR_MILLIS);
                        new PrintStream(out, true, UTF_8).println("late");
                      })
                  .start();
              return new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
            }),
        named(
            "end of a thread",
            () -> {
              Thread thread = new Thread(() -> sleep(HOUR_MILLIS));
              synchronized (thread) {
                thread.start();
                while (thread.isAlive()) {
                  thread.wait();
                }
              }
              return 1;
            }),
        named(
            "monitor of a JDK collection",
            () -> {
              Vector<Integer> shared = new Vector<>();
              FutureTask<Long> adding = new FutureTask<>(() -> shared.add(1) ? millis() : 0);
              synchronized (shared) {
                new Thread(adding).start();
                sleep(HOUR_MILLIS);
                assertThat(shared).isEmpty();
              }
              return adding.get();
            }),
        named("queue", () -> new SynchronousQueue<>().poll(1, HOURS)),
        named(
            "scheduler",
            () -> Executors.newScheduledThreadPool(1).schedule(() -> 1, 1, HOURS).get()),
        named("timeout", () -> new CompletableFuture<>().completeOnTimeout(1, 1, HOURS).get()),
        named("common pool", () -> CompletableFuture.runAsync(() -> sleep(HOUR_MILLIS)).get()),
        named(
            "timer",
            () -> {
              BlockingQueue<Integer> fired = new LinkedBlockingQueue<>();
              TimerTask task =
                  new TimerTask() {
                    @Override
                    public void run() {
                      fired.add(1);
                    }
                  };
              new Timer().schedule(task, HOUR_MILLIS);
              return fired.take();
            }),
        named(
            "monitor",
            () -> {
              Object monitor = new Object();
              synchronized (monitor) {
                HOURS.timedWait(monitor, 1);
              }
              return 1;
            }),
        named(
            "lock",
            () -> {
              ReentrantLock lock = new ReentrantLock(true);
              together(lock::lock);
              return lock.tryLock(1, HOURS);
            }));
  }

  @ParameterizedTest
  @MethodSource("waitsOfAnHour")
  void aWaitTakesVirtualTime(Main wait) {
    Object end =
        run(
            () -> {
              wait.call();
              return millis();
            });
    assertThat(end).isEqualTo(HOUR_MILLIS);
  }

  static Stream<Named<Main>> choices() {
    return Stream.of(
        named("Random", () -> new Random().nextLong()),
        named("ThreadLocalRandom", () -> ThreadLocalRandom.current().nextLong()),
        named("SplittableRandom", () -> new SplittableRandom().nextLong()),
        named("RandomGenerator", () -> RandomGenerator.getDefault().nextLong()),
        named("SecureRandom", () -> new SecureRandom().nextLong()),
        named("Math.random", Math::random),
        named("UUID", UUID::randomUUID),
        named("thread id", () -> Thread.currentThread().getId()),
        named("Set.of", () -> Set.of("a", "b", "c", "d", "e").toString()),
        named("own keys", () -> orderOf(new HashMap<>(), i -> new Key())),
        named("objects", () -> orderOf(new ConcurrentHashMap<>(), i -> new Object())),
        named("futures", () -> orderOf(new HashMap<>(), i -> new CompletableFuture<>())),
        named("lambdas", () -> orderOf(new ConcurrentHashMap<>(), i -> (LongSupplier) () -> i)),
        named("identities", () -> orderOf(new IdentityHashMap<>(), i -> new Key())),
        named(
            "parallel stream",
            () -> {
              Queue<Integer> order = new ConcurrentLinkedQueue<>();
              IntStream.range(0, 12).parallel().peek(any -> sleep(1)).forEach(order::add);
              return order.toString();
            }),
        named(
            "interrupted pool",
            () -> {
              Queue<Integer> order = new ConcurrentLinkedQueue<>();
              ExecutorService pool = Executors.newCachedThreadPool();
              IntStream.range(0, 6)
                  .forEach(i -> pool.submit(() -> order.add(sleepUntilInterrupted(i))));
              sleep(1);
              pool.shutdownNow();
              return pool.awaitTermination(1, HOURS) + " " + order;
            }));
  }

  private static String orderOf(Map<Object, Integer> table, IntFunction<Object> key) {
    IntStream.range(0, 8).forEach(i -> table.put(key.apply(i), i));
    return table.values().toString();
  }

  private static int sleepUntilInterrupted(int result) {
    try {
      Thread.sleep(Long.MAX_VALUE);
      return -1;
    } catch (InterruptedException e) {
      return result;
    }
  }

  @ParameterizedTest
  @MethodSource("choices")
  void theSeedAloneDecides(Main choice) {
    List<Object> first = LongStream.range(0, 6).mapToObj(seed -> run(seed, choice)).toList();
    assertThat(LongStream.range(0, 6).mapToObj(seed -> run(seed, choice))).isEqualTo(first);
    assertThat(new HashSet<>(first)).hasSizeGreaterThan(1);
  }

  @Test
  void eachStartHasFreshStaticFieldsAndThreadNames() {
    Main counts =
        () -> {
          Colour.SEEN.add(Colour.valueOf("RED"));
          Class.forName(Registering.class.getName());
          var field = SimulatedJvmTest.class.getDeclaredField("counter");
          field.setInt(null, field.getInt(null) + 1);
          return List.of(
              counter,
              ++Singleton.INSTANCE.uses,
              Constants.USES.incrementAndGet(),
              Colour.SEEN,
              new Thread(() -> {}).getName(),
              Executors.defaultThreadFactory().newThread(() -> {}).getName());
        };
    List<Object> fresh = List.of(11, 1, 1, List.of(Colour.RED), "Thread-0", "pool-1-thread-1");
    assertThat(List.of(run(counts), run(counts))).containsOnly(fresh);
    assertThat(counter).isZero();
  }

  @Test
  void initialisersBlockAndFailAsInTheJvm() {
    Object seen =
        run(
            () -> {
              List<Object> all = new ArrayList<>();
              together(() -> all.add(Slow.LOADED_AT), () -> all.add(Slow.LOADED_AT));
              for (int i = 0; i < 2; i++) {
                try {
                  all.add(Broken.VALUE);
                } catch (LinkageError e) {
                  all.add(e.getClass());
                }
              }
              return all;
            });
    assertThat(seen)
        .isEqualTo(
            List.of(1000L, 1000L, ExceptionInInitializerError.class, NoClassDefFoundError.class));
  }

  private static synchronized void slowIncrement() {
    int before = counter;
    sleep(10);
    counter = before + 1;
  }

  @Test
  void monitorsExcludeEvenWithinTheJdk() {
    Object seen =
        run(
            () -> {
              together(SimulatedJvmTest::slowIncrement, SimulatedJvmTest::slowIncrement);
              for (Map<Integer, Integer> map :
                  List.<Map<Integer, Integer>>of(
                      new ConcurrentHashMap<>(), Collections.synchronizedMap(new HashMap<>()))) {
                Runnable fill =
                    () ->
                        map.computeIfAbsent(
                            1,
                            key -> {
                              sleep(10);
                              return ++counter;
                            });
                together(fill, fill);
              }
              return List.of(counter, millis());
            });
    assertThat(seen).isEqualTo(List.of(4, 40L));
  }

  @Test
  void notifyWakesOneWaiterAndNotifyAllTheRest() {
    Object woken =
        run(
            () -> {
              List<Long> times = new ArrayList<>();
              Runnable waiter =
                  () -> {
                    synchronized (times) {
                      try {
                        HOURS.timedWait(times, 1);
                        times.add(millis());
                      } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                      }
                    }
                  };
              Runnable notifier =
                  () -> {
                    for (Runnable call : List.<Runnable>of(times::notify, times::notifyAll)) {
                      sleep(5);
                      synchronized (times) {
                        call.run();
                        sleep(1);
                      }
                    }
                  };
              together(waiter, waiter, waiter, notifier);
              return times;
            });
    assertThat(woken).isEqualTo(List.of(6L, 12L, 12L));
  }

  @Test
  void someSeedsFindARaceBetweenTwoAtomicOperations() {
    Main race =
        () -> {
          AtomicInteger value = new AtomicInteger();
          Runnable increment = () -> value.set(value.get() + 1);
          together(increment, increment);
          return value.get();
        };
    assertThat(LongStream.range(0, 100).mapToObj(seed -> run(seed, race))).containsOnly(1, 2);
  }

  @Test
  void timePassesForThreadsThatSpinOrWakeEachOtherForEver() {
    Object end =
        run(
            () -> {
              Runnable spinner =
                  () -> {
                    while (!flag) {
                      Thread.onSpinWait();
                    }
                  };
              ExecutorService one = Executors.newSingleThreadExecutor();
              Runnable chatter =
                  () -> {
                    while (!flag) {
                      CompletableFuture.runAsync(() -> {}, one).join();
                    }
                  };
              Runnable setter =
                  () -> {
                    sleep(5);
                    flag = true;
                  };
              together(spinner, chatter, setter);
              return millis();
            });
    assertThat((Long) end).isBetween(5L, 10L);
  }

  @Test
  void aCrashRunsNoHandlerAndClosesFiles(@TempDir Path folder) {
    Collection<String> afterwards = new ConcurrentLinkedQueue<>();
    Object channel =
        run(
            () -> {
              new Thread(
                      () -> {
                        try {
                          sleep(1000);
                        } catch (Throwable e) {
                          afterwards.add("catch");
                        } finally {
                          afterwards.add("finally");
                        }
                      })
                  .start();
              CompletableFuture.runAsync(() -> sleep(1000))
                  .whenComplete((result, error) -> afterwards.add("callback"));
              sleep(5);
              afterwards.add("crash");
              return new RandomAccessFile(folder.resolve("log").toFile(), "rw").getChannel();
            });
    assertThat(afterwards).containsExactly("crash");
    assertThat(((FileChannel) channel).isOpen()).isFalse();
  }

  @Test
  void anUncaughtExceptionKeepsItsThreadAndStack() {
    Main throwing =
        () -> {
          together(() -> counter = Integer.parseInt("x"));
          return 1;
        };
    assertThatThrownBy(() -> run(throwing))
        .isInstanceOf(UncaughtException.class)
        .hasMessageContaining("\"Thread-0\"")
        .hasCauseInstanceOf(NumberFormatException.class)
        .hasStackTraceContaining("Integer.parseInt");
  }

  static Stream<Named<Main>> refused() {
    return Stream.of(
        named("opened a real socket", () -> new ServerSocket(0, 1, InetAddress.getLocalHost())),
        named("opened a real socket", () -> new DatagramSocket(0, InetAddress.getLocalHost())),
        named("opened a real socket", SocketChannel::open),
        named("opened a selector for real sockets", Selector::open),
        named(
            "interrupted a ThreadGroup",
            () -> {
              new ThreadGroup("pool").interrupt();
              return 1;
            }),
        named("started a process", () -> new ProcessBuilder("true").start()),
        named(
            "made a handle of the static field",
            () ->
                MethodHandles.lookup()
                    .findStaticVarHandle(SimulatedJvmTest.class, "counter", int.class)));
  }

  @Test
  void whatIsNotSimulatedIsRefusedByNameThoughTheProgramCatchesAll() {
    for (Named<Main> act : refused().toList()) {
      Main main = act.getPayload();
      Main swallowing =
          () -> {
            try {
              return main.call();
            } catch (Throwable e) {
              return "swallowed";
            }
          };
      assertThatThrownBy(() -> run(swallowing))
          .isInstanceOf(NotSimulatedException.class)
          .hasMessageStartingWith(act.getName());
    }
  }

  @Test
  @Tag("proof")
  void aBlockThatIsNotModelledIsRefusedByName() {
    Main blocking =
        () -> {
          Vector<Integer> shared = new Vector<>(List.of(1));
          Runnable slow = () -> shared.forEach(any -> sleep(10));
          together(slow, slow);
          return 1;
        };
    assertThatThrownBy(() -> run(blocking))
        .isInstanceOf(NotSimulatedException.class)
        .hasMessage("blocked in java.util.Vector.forEach");
  }

  @Test
  @Tag("proof")
  void aBusyWaitThatIsAllInTheJdkIsRefusedByName() {
    AtomicBoolean done = new AtomicBoolean();
    try {
      assertThatThrownBy(
              () -> run(() -> Stream.generate(done::get).anyMatch(Boolean::booleanValue)))
          .isInstanceOf(NotSimulatedException.class)
          .hasMessageMatching("ran for 5 s without a pause in java.util.stream.*anyMatch");
    } finally {
      done.set(true);
    }
  }

  @Test
  void timePassesWhileALoopOfTheJdkPollsAField() {
    Main polling =
        () -> {
          CompletableFuture.runAsync(
              () -> flag = true, CompletableFuture.delayedExecutor(5, MILLISECONDS));
          return Stream.generate(() -> flag).anyMatch(Boolean::booleanValue);
        };
    assertThat(run(polling)).isEqualTo(true);
  }

  @Test
  void threadsTakeTurnsAtAWriterWhoseStreamBlocks() {
    Main printing =
        () -> {
          StringBuilder text = new StringBuilder();
          PrintWriter out =
              new PrintWriter(
                  new OutputStream() {
                    @Override
                    public void write(int letter) {
                      sleep(1);
                      text.append((char) letter);
                    }
                  },
                  true,
                  UTF_8);
          together(() -> out.printf("aa"), () -> out.printf("bb"));
          return text.toString();
        };
    assertThat(run(printing)).isIn("aabb", "bbaa");
  }

  @Test
  void eachProgramHasItsOwnSystemPropertiesAndManagementBeans() {
    Main registering =
        () -> {
          ManagementFactory.getPlatformMBeanServer()
              .registerMBean(new StandardMBean(() -> {}, Runnable.class), new ObjectName("a:b=c"));
          return System.setProperty("a.node", "mine") + " " + System.getProperty("a.node");
        };
    assertThat(List.of(run(registering), run(registering))).containsOnly("null mine");
    assertThat(System.getProperty("a.node")).isNull();
  }

  interface FileUse extends Serializable {
    Object on(File file) throws Exception;
  }

  @Test
  void aRealFileCannotCarryStateFromOneProgramToAnother(@TempDir File folder) {
    List<FileUse> writes =
        List.of(
            File::createNewFile,
            file -> new FileWriter(file, UTF_8),
            file -> new RandomAccessFile(file, "rw"),
            file -> Files.writeString(file.toPath(), "x"),
            file ->
                FileChannel.open(
                    file.toPath(), StandardOpenOption.CREATE, StandardOpenOption.APPEND),
            file ->
                Files.move(Files.createTempFile(file.toPath().getParent(), "", ""), file.toPath()));
    List<FileUse> reads =
        List.of(
            File::exists,
            File::length,
            file -> file.getParentFile().list(),
            file -> new FileReader(file, UTF_8),
            file -> Files.readAllBytes(file.toPath()),
            file -> Files.size(file.toPath()),
            file -> Files.walk(file.toPath().getParent()).count());
    for (FileUse write : writes) {
      for (FileUse read : reads) {
        File file = new File(folder, "state");
        assertThat(run(() -> write.on(file) != null && read.on(file) != null)).isEqualTo(true);
        assertThatThrownBy(() -> run(() -> read.on(file) != null))
            .hasMessage("shared the real file " + file + " with another node, start or run");
        assertThat(file.delete()).isTrue();
      }
    }
  }

  @Test
  void programsMayWriteOneRealLogAndTemporaryFilesChangeNoRun(@TempDir File folder) {
    Main logging =
        () -> {
          new FileWriter(new File(folder, "log"), UTF_8, true).append("started").close();
          Files.readAllBytes(Files.createTempFile(folder.toPath(), "", ""));
          return File.createTempFile("own", "", folder).length() + new Random().nextLong();
        };
    assertThat(run(logging)).isEqualTo(run(logging));
  }

  @Test
  void valuesAreCopiedInAndOut() {
    Map<Colour, Point[]> given = Map.of(Colour.RED, new Point[] {new Point(1, List.of())});
    assertThat(run(() -> new Point(given.get(Colour.RED)[0].x() + 1, List.of(Colour.BLUE))))
        .isEqualTo(new Point(2, List.of(Colour.BLUE)));
    LongSupplier unserializable = () -> 1;
    assertThatThrownBy(() -> run(unserializable::getAsLong))
        .hasMessageContaining("does not extend Serializable");
  }
}

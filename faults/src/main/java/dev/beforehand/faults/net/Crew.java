package dev.beforehand.faults.net;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The JVMs of a runtime. They are kept from run to run, and started again after a kill. */
final class Crew {
  private final Host host;
  private final Codec codec;
  private final String secret = UUID.randomUUID().toString();
  private final List<Worker> workers = new ArrayList<>();
  private int lives;

  Crew(Host host, Codec codec) {
    this.host = host;
    this.codec = codec;
  }

  /** At least this many running workers, for a new run. */
  Deque<Worker> muster(int count) {
    List<CompletableFuture<Worker>> starting = new ArrayList<>();
    for (long alive = workers.stream().filter(Worker::isAlive).count(); alive < count; alive++) {
      Host.Machine machine = vacantMachine();
      starting.add(
          CompletableFuture.supplyAsync(
              () -> Worker.start(machine, codec, secret), task -> Loop.spawn("start", task)));
    }
    starting.forEach(worker -> workers.add(worker.join()));
    return workers.stream()
        .filter(Worker::isAlive)
        .collect(Collectors.toCollection(ArrayDeque::new));
  }

  /** One more worker, started now. */
  Worker recruit() {
    Worker worker = Worker.start(vacantMachine(), codec, secret);
    workers.add(worker);
    return worker;
  }

  /** A number for a new life, so that no link of an earlier one can be taken for its own. */
  int nextLife() {
    return ++lives;
  }

  private Host.Machine vacantMachine() {
    for (Worker worker : workers) {
      if (!worker.isAlive()) {
        workers.remove(worker);
        worker.kill();
        return worker.machine();
      }
    }
    return host.machine(secret);
  }
}

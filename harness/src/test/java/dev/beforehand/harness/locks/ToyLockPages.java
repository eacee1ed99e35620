package dev.beforehand.harness.locks;

import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Writes the pages of a real lock, for the tests of pages. It needs Toxiproxy. */
public final class ToyLockPages {
  private ToyLockPages() {}

  /** A holder stalls past its lease, with fencing and without, and a release is cut and resent. */
  public static void write(Path folder) throws IOException {
    LockClient.Connector deaf = setup -> ToyService.withoutRenewals(new ToyService.Client(setup));
    Script.Steps stall =
        script -> {
          script.acquire(0);
          Script.Healable pause = script.pause(0);
          script.acquire(1);
          script.finish(1);
          pause.heal();
          script.finish(0);
        };
    try (ToyService service = new ToyService()) {
      LockExperiment test =
          LockExperiment.of("toy", deaf, service.address())
              .lease(Duration.ofMillis(100))
              .hold(Duration.ofMillis(1))
              .grants(10)
              .runs(1)
              .script("stall", stall)
              .reportTo(folder);
      test.run();
      test.fenced().run();
    }
    try (KeyValueServer server = new KeyValueServer()) {
      LockClient.Connector resends =
          setup -> new KeyValueLock(setup, KeyValueLock.Flaw.RESENDS_DELETE);
      LockExperiment.of("store", resends, server.address())
          .lease(Duration.ofMillis(300))
          .cut("release 1 reply-lost-fin until-rival-holds")
          .reportTo(folder)
          .run();
    }
  }
}

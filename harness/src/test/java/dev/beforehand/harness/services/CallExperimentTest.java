package dev.beforehand.harness.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.faults.services.CallClient;
import dev.beforehand.harness.locks.KeyValueServer;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.workloads.Workloads;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CallExperimentTest extends StoreTest {
  private static final Duration SHORT = Duration.ofMillis(100);

  /** A driver that may send a request again after an error. */
  private static Request requests(KeyValueServer.Driver driver, boolean resends) {
    return (command, key, value, millis) -> {
      try {
        return driver.call(command, key, value, millis);
      } catch (IOException e) {
        if (resends) {
          return driver.call(command, key, value, millis);
        }
        throw e;
      }
    };
  }

  private interface Use {
    Object of(Request store, String key) throws IOException;
  }

  private CallExperiment call(boolean resends, Use use) {
    CallClient.Connector connector =
        setup -> {
          var driver = new KeyValueServer.Driver(setup.server());
          Request requests = requests(driver, resends);
          return CallClient.of(
              key -> requests.send("SET", key, "0", DAY),
              key -> use.of(requests, key),
              key -> Long.valueOf(requests.send("GET", key, "", 0)),
              driver);
        };
    return CallExperiment.of("store", connector, store.address()).lease(SHORT).reportTo(out);
  }

  private CallExperiment increment(boolean resends) {
    return call(resends, (store, key) -> Long.valueOf(store.send("INCR", key, "", DAY)));
  }

  @Test
  void aResentIncrementAddsTwoAndItsCutReplays() throws IOException {
    ServiceReport report =
        increment(true).cut("call 1 reply-lost-fin at-once").assertViolates("same-as-uncut");
    assertThat(report.toString())
        .contains(
            "the call returned 2 and left the state 2, but with no fault it returns 1 and takes the state from 0 to 1")
        .contains(
            "sends the same request again",
            "[INCR <key>",
            ".cut(\"call 1 reply-lost-fin at-once\")",
            "Versions: ");
    assertThat(report.toString().lines()).hasSizeLessThan(35);
    assertSavedWithoutPassword(report, "same-as-uncut");
  }

  @Tag("proof")
  @Test
  void anIncrementThatThrowsHoldsInEveryCase() {
    ServiceReport report = increment(false).explore().assertHolds();
    assertThat(report.cases()).hasSize(12).allMatch(ServiceReport.Case::reached);
    assertThat(report.toString()).contains("Failover was not tried");
  }

  @Test
  void aCallOfTwoStepsThatThrowsLeavesHalfItsEffect() {
    Use twice = (store, key) -> store.send("INCR", key, "", DAY) + store.send("INCR", key, "", DAY);
    assertThat(
            call(false, twice)
                .cut("call 2 request-lost-rst at-once")
                .runs(1)
                .assertViolates("same-as-uncut")
                .toString())
        .contains("the call did not return and left the state 1");
  }

  @Test
  void whatCannotBeJudgedIsAnError() {
    assertThatThrownBy(increment(false).faults("loss")::run)
        .hasMessageContaining("need a workload");
    assertThatThrownBy(increment(false)::exploreFailover).hasMessageContaining("ServerCluster");
    assertThatThrownBy(call(false, (store, key) -> store.send("INCR", key, "", DAY) + key)::explore)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("return only what does not vary");
  }

  private CallExperiment register(boolean resends) {
    CallClient.Connector connector =
        setup ->
            new CallClient() {
              private final KeyValueServer.Driver driver =
                  new KeyValueServer.Driver(setup.server());

              @Override
              public Completion call(Invocation call) throws IOException {
                boolean reads = call.name().equals("read");
                String value =
                    requests(driver, resends)
                        .send(reads ? "GET" : "SET", call.key(), "" + call.argument(), DAY);
                return Completion.ok(
                    reads && !value.equals(KeyValueServer.NO) ? Long.valueOf(value) : null);
              }

              @Override
              public void close() throws IOException {
                driver.close();
              }
            };
    return CallExperiment.of("register", connector, store.address())
        .workload(Workloads.register().withoutCas())
        .reportTo(out);
  }

  @Test
  void aResentWriteUndoesALaterOne() throws IOException {
    String cut = "call:write 1 reply-lost-fin until-others-called";
    assertSavedWithoutPassword(
        register(true).cut(cut).runs(1).assertViolates("linearizable"), "linearizable");
  }

  @Tag("proof")
  @Test
  void aRegisterThatDoesNotResendHoldsInEveryCase() {
    assertThat(register(false).lease(SHORT).explore().assertHolds().cases())
        .extracting(one -> one.cut().operation())
        .containsOnly("read", "write");
  }

  @Tag("proof")
  @Test
  void randomFaultsJudgeACounterByItsOwnProperties() {
    assumeToxiproxy();
    increment(false).workload("counter").faults("all").runs(1).assertHolds();
    increment(true).workload("counter").faults("loss").runs(20).assertViolates("counter-bounds");
  }
}

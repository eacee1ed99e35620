package dev.beforehand.checker;

import static dev.beforehand.checker.CheckerTest.check;
import static dev.beforehand.checker.CheckerTest.history;
import static dev.beforehand.checker.Verdict.HOLDS;
import static dev.beforehand.checker.Verdict.UNKNOWN;
import static dev.beforehand.checker.Verdict.VIOLATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.Permits;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Read-write locks and semaphores in histories. */
class ModesAndPermitsTest {
  private static final String SHARED = "mode='shared'";

  private static String takes(String process, String fields) {
    return "%s invoke acquire %s; %s ok acquire %s;"
        .formatted(process, fields, process, fields)
        .replace(" ;", ";");
  }

  private static String takes(String process) {
    return takes(process, "");
  }

  private static Finding withPermits(int permits, String property, String script) {
    History history = history(script).with(CheckOptions.NONE.withPermits(Permits.of(permits)));
    return Checker.check(history, property).findings().get(property);
  }

  @Test
  void readersShareAndAWriterIsAlone() {
    String readers = takes("A", SHARED) + takes("B", "MODE='Shared'");
    assertThat(Checker.check(history(readers)).verdict()).isEqualTo(HOLDS);
    assertThat(check("exclusion", readers + "A invoke release;" + takes("C")).summary())
        .isEqualTo("C was granted the lock exclusively while B still held it in shared mode");
    assertThat(check("linearizable", readers).verdict()).isEqualTo(UNKNOWN);
  }

  @Test
  void onlyALoneReaderMayUpgrade() {
    String upgrade = takes("A", SHARED) + takes("A");
    assertThat(check("exclusion", upgrade).verdict()).isEqualTo(HOLDS);
    assertThat(check("exclusion", takes("B", SHARED) + upgrade).verdict()).isEqualTo(VIOLATED);
  }

  @Test
  void aReleaseDuringADowngradeMustSayItsMode() {
    String script = takes("A") + takes("A", SHARED) + "A invoke release%s;" + takes("B", SHARED);
    assertThat(check("exclusion", script.formatted(" mode='exclusive'")).verdict())
        .isEqualTo(HOLDS);
    assertThat(check("exclusion", script.formatted(" " + SHARED)).verdict()).isEqualTo(VIOLATED);
    assertThat(check("exclusion", script.formatted("")).summary()).contains("add \"mode\"");
  }

  @Test
  void sharedHoldsNest() {
    String twice = takes("A", SHARED) + takes("A", SHARED) + "A invoke release;";
    assertThat(check("exclusion", twice + takes("B")).verdict()).isEqualTo(VIOLATED);
    assertThat(check("exclusion", twice + "A invoke release;" + takes("B")).verdict())
        .isEqualTo(HOLDS);
  }

  @Test
  void eachAcquireOfASemaphoreTakesAPermit() {
    assertThat(withPermits(2, "exclusion", takes("A") + takes("B")).verdict()).isEqualTo(HOLDS);
    assertThat(withPermits(2, "exclusion", takes("A") + takes("A") + takes("B")).verdict())
        .isEqualTo(VIOLATED);
    assertThat(withPermits(2, "exclusion", takes("A") + takes("B") + takes("C")).summary())
        .isEqualTo("C was granted the lock while A and B still held it, though it has 2 permits");
  }

  @Test
  void permitsGoByKeyAndASavedCopyCarriesThem() {
    String pool = takes("A", "key='pool'") + takes("B", "key='pool'");
    CheckOptions options = CheckOptions.NONE.withPermits(Permits.of(Map.of("pool", 2)));
    History saved = Checker.check(history(pool).with(options)).judgedHistory();
    assertThat(Checker.check(JsonReader.parse(JsonHistoryWriter.toString(saved))).verdict())
        .isEqualTo(HOLDS);
    assertThat(Checker.check(history(pool.replace("pool", "disk")).with(options)).verdict())
        .isEqualTo(VIOLATED);
  }

  @Test
  void theHeadersOfSeveralLogsAddUpOrAreRefused() {
    String logs =
        "{\"beforehand\":1,\"Permits\":{\"a\":2}}\n{\"beforehand\":1,\"permits\":{\"%s\":3}}\n";
    Permits both = JsonReader.parse(logs.formatted("b")).permits();
    assertThat(both.ofLock("a")).isEqualTo(2);
    assertThat(both.ofLock("b")).isEqualTo(3);
    assertThatThrownBy(() -> JsonReader.parse(logs.formatted("a")))
        .hasMessageContaining("different \"permits\"");
  }

  @Test
  void onlyExclusiveHoldsAreFenced() {
    String readers = takes("A", SHARED + " token=1") + takes("B", SHARED + " token=1");
    assertThat(check("fencing", takes("C", "token=1") + readers).verdict()).isEqualTo(HOLDS);
    assertThat(check("fencing", takes("C", "token=2") + readers + takes("D", "token=1")).verdict())
        .isEqualTo(VIOLATED);
    assertThat(withPermits(2, "fencing", takes("A", "token=1") + takes("B", "token=1")).verdict())
        .isEqualTo(UNKNOWN);
  }

  @Test
  void onlyRequestsThatExcludeEachOtherAreOrdered() {
    String script =
        """
        A invoke acquire%s; {"process":"A","type":"send","message":"m"};
        {"process":"B","type":"receive","message":"m"};
        """
                .replace("\n", "")
            + takes("B", SHARED)
            + "A ok acquire";
    assertThat(check("order", script.formatted(" " + SHARED)).verdict()).isEqualTo(HOLDS);
    assertThat(check("order", script.formatted("")).verdict()).isEqualTo(VIOLATED);
    assertThat(withPermits(2, "order", script.formatted("").replace(" " + SHARED, "")).verdict())
        .isEqualTo(UNKNOWN);
  }

  @Test
  void aHolderPastItsLeaseIsAtFaultOnlyIfItIsOneTooMany() {
    String two = takes("A", "time=0 lease=10") + takes("B", "time=20 lease=100");
    String three = two + takes("C", "time=30 lease=100") + "A invoke release time=40";
    assertThat(withPermits(2, "within-lease", two).verdict()).isEqualTo(HOLDS);
    assertThat(withPermits(2, "single-grant", three).verdict()).isEqualTo(HOLDS);
    assertThat(withPermits(2, "within-lease", three).summary())
        .startsWith("A outlived its lease")
        .endsWith("it has 2 permits, and A, B and C held it");
  }

  @Test
  void signsOfAnotherKindOfLockLeaveAViolationInDoubt() {
    assertThat(inferred("exclusion", takes("A", "mode='read'") + takes("B", "mode='read'")))
        .contains("neither shared nor exclusive");
    assertThat(inferred("exclusion", takes("A", "permits=2") + takes("B", "permits=2")))
        .contains("give --permits");
  }

  private static String inferred(String property, String script) {
    Finding finding = Checker.check(history(script)).findings().get(property);
    assertThat(finding.verdict()).isEqualTo(UNKNOWN);
    return finding.summary();
  }
}

package dev.beforehand.faults.locks;

import dev.beforehand.histories.InputException;
import org.jspecify.annotations.Nullable;

/**
 * One case in which a cluster loses its primary: when, how, and in what state replication was. Its
 * text, such as {@code hold primary-killed replication-closed}, is what {@link #parse} reads.
 */
public record Failover(
    Cut.Phase phase, @Nullable String operation, Loss loss, Replication replication)
    implements Disruption {

  /** What happens to the primary, until another server has taken over. */
  public enum Loss {
    PRIMARY_KILLED,
    PRIMARY_PAUSED,
    /** From the other servers and from the rivals. The victim still reaches it. */
    PRIMARY_CUT_OFF
  }

  /** The links between the primary and its replicas, from before the victim's call. */
  public enum Replication {
    REPLICATION_HEALTHY,
    /** They stay open, and carry nothing. */
    REPLICATION_STALLED,
    /** They are closed, and so is each new one. */
    REPLICATION_CLOSED
  }

  /**
   * Reads the text of a failover.
   *
   * @throws InputException if it has another form
   */
  public static Failover parse(String text) {
    String[] words = text.strip().split("\\s+", -1);
    if (words.length != 3) {
      throw new InputException(
          "a failover is three words, such as 'hold primary-killed replication-closed', not '"
              + text
              + "'");
    }
    return new Failover(
        CaseWords.phase(words[0]),
        CaseWords.operation(words[0]),
        CaseWords.named("loss", words[1], Loss.values()),
        CaseWords.named("state of replication", words[2], Replication.values()));
  }

  @Override
  public String toString() {
    return String.join(
        " ", CaseWords.firstWord(this), CaseWords.word(loss), CaseWords.word(replication));
  }
}

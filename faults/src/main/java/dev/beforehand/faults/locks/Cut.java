package dev.beforehand.faults.locks;

import dev.beforehand.histories.InputException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One case of an exploration: which exchange of which call is cut, how, and for how long. Its text,
 * such as {@code release 1 reply-lost-fin until-rival-holds}, is what {@link #parse} reads.
 *
 * @param exchange counted from 1 over all the client's connections. An exchange begins where the
 *     client's bytes follow the server's
 * @param readers who asks for shared holds of a read-write lock
 */
public record Cut(
    Phase phase,
    @Nullable String operation,
    int exchange,
    Damage damage,
    Healing healing,
    Readers readers)
    implements Disruption {

  /** What the client is doing. A candidate in an election counts as asking for a lock. */
  public enum Phase {
    /** It asks for a lock that is free. */
    ACQUIRE,
    /** It asks for a lock whose holder has died, and whose lease has run out. */
    TAKEOVER,
    /** It asks for a lock that a rival holds. */
    WAIT,
    /**
     * It holds the lock and makes no call, so that any traffic is the driver's own. If a leader
     * sends none, its idle connections are cut.
     */
    HOLD,
    RENEW,
    RELEASE,
    /** It makes a call that is no lock's. */
    CALL,
    /** Such a call has just returned. For a failover only. */
    AFTER_CALL
  }

  /** What happens to the exchange. Until the cut heals, the client's other traffic is held back. */
  public enum Damage {
    /** The request is lost, and the connection closed in order. */
    REQUEST_LOST_FIN,
    /** The request is lost, and the connection reset. */
    REQUEST_LOST_RST,
    REPLY_LOST_FIN,
    REPLY_LOST_RST,
    /** The request is delivered when the cut heals. */
    REQUEST_HELD,
    REPLY_HELD,
    /**
     * The client's host dies before the request leaves it, and its sockets stay open for a while.
     */
    SILENT,
    /** The client is killed before the reply reaches it, which closes its sockets. */
    KILLED,
    /** Nothing: the client holds on for several leases, which tests its driver's renewals. */
    UNCUT
  }

  /** How long the client stays cut off. */
  public enum Healing {
    AT_ONCE,
    /** Or for two leases, if no rival gets the lock. */
    UNTIL_RIVAL_HOLDS,
    /** Until a rival has had the lock and given it back, or likewise for two leases. */
    UNTIL_RIVAL_RELEASES,
    /** Or for two leases and two seconds, if the driver does not give up. */
    UNTIL_CALL_RETURNS,
    /** Until another client has called each operation of the workload. */
    UNTIL_OTHERS_CALLED,
    /** For a client that is dead. */
    FOR_GOOD
  }

  /** Who asks for shared holds. The third client always asks for an exclusive one. */
  public enum Readers {
    NONE(""),
    /** The client that is cut. The text begins with {@code shared}. */
    VICTIM("shared "),
    /** It and its rival. The text begins with {@code both-shared}. */
    VICTIM_AND_RIVAL("both-shared ");

    private final String prefix;

    Readers(String prefix) {
      this.prefix = prefix;
    }
  }

  public Cut {
    if (exchange < 1) {
      throw new InputException("the exchanges of a call are counted from 1");
    }
    if ((damage == Damage.SILENT || damage == Damage.KILLED) != (healing == Healing.FOR_GOOD)) {
      throw new InputException("silent and killed go with for-good, and nothing else does");
    }
  }

  /** A cut of a lock's call. */
  public Cut(Phase phase, int exchange, Damage damage, Healing healing, Readers readers) {
    this(phase, null, exchange, damage, healing, readers);
  }

  /**
   * Reads the text of a cut.
   *
   * @throws InputException if it has another form
   */
  public static Cut parse(String text) {
    String[] all = text.strip().split("\\s+", -1);
    Readers readers =
        Stream.of(Readers.values())
            .filter(some -> some.prefix.equalsIgnoreCase(all[0] + " "))
            .findFirst()
            .orElse(Readers.NONE);
    String[] words = Arrays.copyOfRange(all, readers == Readers.NONE ? 0 : 1, all.length);
    if (words.length != 4 || !words[1].matches("\\d{1,6}")) {
      throw new InputException(
          "a cut is four words, such as 'release 1 reply-lost-fin until-rival-holds', not '"
              + text
              + "'");
    }
    return new Cut(
        CaseWords.phase(words[0]),
        CaseWords.operation(words[0]),
        Integer.parseInt(words[1]),
        CaseWords.named("damage", words[2], Damage.values()),
        CaseWords.named("healing", words[3], Healing.values()),
        readers);
  }

  @Override
  public String toString() {
    return readers.prefix
        + String.join(
            " ",
            CaseWords.firstWord(this),
            Integer.toString(exchange),
            CaseWords.word(damage),
            CaseWords.word(healing));
  }
}

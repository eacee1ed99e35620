package dev.beforehand.faults.locks;

import dev.beforehand.histories.InputException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One case of an exploration: which exchange of which call is cut, how, and for how long. Its text,
 * such as {@code release 1 reply-lost-fin until-rival-holds}, is what {@link #parse} reads.
 *
 * @param exchange counted from 1 over all the client's connections. An exchange begins where the
 *     client's bytes follow the server's
 * @param readers who asks for shared holds of a read-write lock
 */
public record Cut(Phase phase, int exchange, Damage damage, Healing healing, Readers readers) {

  /** What the client is doing. */
  public enum Phase {
    /** It asks for a lock that is free. */
    ACQUIRE,
    /** It asks for a lock whose holder has died, and whose lease has run out. */
    TAKEOVER,
    /** It asks for a lock that a rival holds. */
    WAIT,
    /** It holds the lock and makes no call, so that any traffic is the driver's own. */
    HOLD,
    RENEW,
    RELEASE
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
    KILLED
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
        named("phase", words[0], Phase.values()),
        Integer.parseInt(words[1]),
        named("damage", words[2], Damage.values()),
        named("healing", words[3], Healing.values()),
        readers);
  }

  @Override
  public String toString() {
    return readers.prefix
        + String.join(" ", word(phase), Integer.toString(exchange), word(damage), word(healing));
  }

  private static <E extends Enum<E>> E named(String what, String word, E[] values) {
    return Stream.of(values)
        .filter(value -> word(value).equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () -> InputException.unknown(what, word, Stream.of(values).map(Cut::word).toList()));
  }

  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

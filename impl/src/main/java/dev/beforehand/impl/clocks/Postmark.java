package dev.beforehand.impl.clocks;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Stamps;

/**
 * What a message carries from the sender's {@link ProcessClock} to the receiver's.
 *
 * @param id ties the receipt to the send in a history, whatever the stamps say
 */
public record Postmark(String id, Stamp stamp) {

  /**
   * The postmark that {@link #toString} wrote.
   *
   * @throws InputException if the text is anything else
   */
  public static Postmark parse(String text) {
    int at = text.indexOf('@');
    if (at < 1) {
      throw new InputException("'" + text + "' is not a postmark, which has the form id@stamp");
    }
    return new Postmark(text.substring(0, at), Stamps.parse(text.substring(at + 1)));
  }

  /** One line of text, to put in a message or its header. */
  @Override
  public String toString() {
    return id + "@" + Stamps.format(stamp);
  }
}

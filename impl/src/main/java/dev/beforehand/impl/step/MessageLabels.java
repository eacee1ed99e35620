package dev.beforehand.impl.step;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a protocol's message is shown in a history: as a label, such as ACK, and its content. */
public final class MessageLabels {
  /**
   * The application's message, which the protocol never sees. It is sent by {@link
   * Input.SendAppMessage}.
   */
  public enum Application {
    APP
  }

  /** A message that says itself how it is shown. */
  public interface Labelled {
    String label();

    @Nullable Object content();
  }

  private static final ClassValue<String> LABELS =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return type.getSimpleName()
              .replace("[]", "Array")
              .replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})", "_")
              .toUpperCase(Locale.ROOT);
        }
      };

  private MessageLabels() {}

  /**
   * The message's kind: an enum constant's name, a string itself, or else its class in capitals.
   */
  public static String label(Object message) {
    if (message instanceof Enum<?> constant) {
      return constant.name();
    }
    if (message instanceof Labelled labelled) {
      return labelled.label();
    }
    return message instanceof String text ? text : LABELS.get(message.getClass());
  }

  /** The kind of the messages of a class that is neither an enum nor a string. */
  public static String labelOfClass(Class<?> type) {
    return LABELS.get(type);
  }

  /** What the message says beyond its label, if anything. */
  public static @Nullable Object content(Object message) {
    if (message instanceof Labelled labelled) {
      return labelled.content();
    }
    return message instanceof Enum || message instanceof String ? null : message;
  }
}

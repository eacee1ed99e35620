package dev.beforehand.impl.step;

import java.util.Locale;
import java.util.Optional;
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

  // Empty for a class that is Labelled, since a failing instanceof searches all of its supertypes.
  private static final ClassValue<Optional<String>> LABELS =
      new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
          return Labelled.class.isAssignableFrom(type)
              ? Optional.empty()
              : Optional.of(labelOfClass(type));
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
    if (message instanceof String text) {
      return text;
    }
    Optional<String> ofClass = LABELS.get(message.getClass());
    return ofClass.isPresent() ? ofClass.get() : ((Labelled) message).label();
  }

  /** The kind of the messages of a class that is neither an enum nor a string. */
  public static String labelOfClass(Class<?> type) {
    return type.getSimpleName()
        .replace("[]", "Array")
        .replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})", "_")
        .toUpperCase(Locale.ROOT);
  }

  /** What the message says beyond its label, if anything. */
  public static @Nullable Object content(Object message) {
    if (message instanceof Enum || message instanceof String) {
      return null;
    }
    return LABELS.get(message.getClass()).isPresent() ? message : ((Labelled) message).content();
  }
}

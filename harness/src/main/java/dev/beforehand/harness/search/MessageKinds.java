package dev.beforehand.harness.search;

import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.step.MessageLabels;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the kinds of message that a protocol's class declares, by the labels that histories give
 * them.
 */
final class MessageKinds {
  private static final ClassValue<List<String>> DECLARED =
      new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> protocol) {
          return messageTypes(protocol).flatMap(MessageKinds::labels).distinct().toList();
        }
      };

  private MessageKinds() {}

  /** The kinds, as far as the type of the messages is an enum, a record or sealed. */
  static List<String> of(Service<?, ?> protocol) {
    return DECLARED.get(protocol.getClass());
  }

  /**
   * The second argument of {@link Service}, if this type or one that it extends names a class
   * there.
   */
  private static Stream<Class<?>> messageTypes(Type type) {
    if (type instanceof ParameterizedType generic) {
      if (!List.of(Service.class, Protocol.class).contains(generic.getRawType())) {
        return messageTypes(generic.getRawType());
      }
      return generic.getActualTypeArguments()[1] instanceof Class<?> messages
          ? Stream.of(messages)
          : Stream.empty();
    }
    Class<?> plain = (Class<?>) type;
    return Stream.concat(
            Stream.ofNullable(plain.getGenericSuperclass()),
            Stream.of(plain.getGenericInterfaces()))
        .flatMap(MessageKinds::messageTypes);
  }

  private static Stream<String> labels(Class<?> type) {
    if (type.isEnum()) {
      return Stream.of(type.getEnumConstants()).map(MessageLabels::label);
    }
    if (type.isSealed()) {
      return Stream.of(type.getPermittedSubclasses()).flatMap(MessageKinds::labels);
    }
    return type.isRecord() ? Stream.of(MessageLabels.labelOfClass(type)) : Stream.empty();
  }
}

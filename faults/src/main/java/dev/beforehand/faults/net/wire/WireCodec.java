package dev.beforehand.faults.net.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.step.MessageLabels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes and reads commands, journal entries and a protocol's messages as JSON. It takes records,
 * enums and sealed interfaces of those, with no annotations.
 */
public final class WireCodec {
  private final ObjectMapper json;

  /** A codec that finds the protocol's classes with this loader. */
  public WireCodec(ClassLoader loader) {
    json =
        JsonMapper.builder()
            .typeFactory(TypeFactory.defaultInstance().withClassLoader(loader))
            .setDefaultTyping(
                new OpenTypeResolver()
                    .init(JsonTypeInfo.Id.CLASS, null)
                    .inclusion(JsonTypeInfo.As.PROPERTY))
            .visibility(PropertyAccessor.GETTER, Visibility.NONE)
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .addMixIn(Stamp.Hybrid.class, HybridForm.class)
            .addMixIn(Stamp.Vector.class, VectorForm.class)
            .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
            .addModule(new RecordKeys())
            .addModules(new Jdk8Module(), new JavaTimeModule())
            .build();
  }

  public byte[] encode(Class<?> type, Object value) {
    try {
      return json.writerFor(type).writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  public <T> T decode(Class<T> type, byte[] bytes) {
    try {
      return json.readValue(bytes, type);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What the other side would read of this value. */
  public <T> T roundTrip(Class<T> type, T value) {
    return decode(type, encode(type, value));
  }

  /** Fails unless the receiver would get the message as it was sent. */
  public void requireSendable(Object message) {
    String problem;
    try {
      Object copy = roundTrip(Object.class, message);
      if (message.equals(copy)
          || Objects.equals(PlainValues.plain(message), PlainValues.plain(copy))) {
        return;
      }
      problem = PlainValues.json(message) + " would arrive as " + PlainValues.json(copy);
    } catch (IllegalArgumentException e) {
      problem = e.getMessage();
    }
    throw new InputException(
        "the message %s cannot be sent as JSON; build it of records, enums, strings, numbers, stamps and collections (%s)"
            .formatted(MessageLabels.label(message), problem));
  }

  /** A JSON key is a string, so a record that is a map's key is written as its JSON. */
  private final class RecordKeys extends SimpleModule {
    RecordKeys() {
      addKeySerializer(
          Record.class,
          new JsonSerializer<Record>() {
            @Override
            public void serialize(Record key, JsonGenerator out, SerializerProvider unused)
                throws IOException {
              out.writeFieldName(new String(encode(Object.class, key), UTF_8));
            }
          });
    }

    @Override
    public void setupModule(SetupContext context) {
      super.setupModule(context);
      KeyDeserializer reader =
          new KeyDeserializer() {
            @Override
            public Object deserializeKey(String key, DeserializationContext unused) {
              return decode(Object.class, key.getBytes(UTF_8));
            }
          };
      context.addKeyDeserializers((type, config, bean) -> type.isRecordType() ? reader : null);
    }
  }

  /** Names a value's class only where the declared type leaves it open. */
  private static final class OpenTypeResolver extends ObjectMapper.DefaultTypeResolverBuilder {
    OpenTypeResolver() {
      super(ObjectMapper.DefaultTyping.JAVA_LANG_OBJECT, onlyData());
    }

    @Override
    public boolean useForType(JavaType type) {
      return type.isJavaLangObject()
          || !(type.isConcrete() || type.isEnumType() || type.isContainerType());
    }

    @Override
    public OpenTypeResolver withDefaultImpl(Class<?> unused) {
      return this; // A class is always named where the type is open.
    }

    private static PolymorphicTypeValidator onlyData() {
      var validator = BasicPolymorphicTypeValidator.builder();
      Stream.of(Record.class, Enum.class, Stamp.class, Number.class, Character.class)
          .forEach(validator::allowIfSubType);
      return validator.allowIfSubType(Collection.class).allowIfSubType(Map.class).build();
    }
  }

  @SuppressWarnings("unused") // Jackson reads only the annotations.
  private abstract static class HybridForm {
    @JsonCreator
    HybridForm(@JsonProperty("parts") long... parts) {}
  }

  @SuppressWarnings("unused")
  private abstract static class VectorForm {
    @JsonCreator
    VectorForm(
        @JsonProperty("processes") List<String> processes, @JsonProperty("counts") long[] counts) {}
  }
}

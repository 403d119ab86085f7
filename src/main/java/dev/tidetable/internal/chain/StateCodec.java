package dev.tidetable.internal.chain;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The states of a chain's steps as one JSON array, and back. */
final class StateCodec {
  private static final Set<Class<?>> SCALARS =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          Timetable.class);

  private final ObjectMapper json =
      JsonMapper.builder()
          .addModules(new JavaTimeModule(), TimetableJson.module())
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          // A record's helper methods, such as isEmpty(), are not part of its state.
          .visibility(PropertyAccessor.GETTER, Visibility.NONE)
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
          .visibility(PropertyAccessor.FIELD, Visibility.ANY)
          .disable(
              SerializationFeature.FAIL_ON_EMPTY_BEANS,
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS,
              SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
          .disable(
              DeserializationFeature.ACCEPT_FLOAT_AS_INT,
              DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .withCoercionConfig(
              LogicalType.Textual,
              text ->
                  text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
          .withCoercionConfig(
              LogicalType.Boolean,
              flag -> flag.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
          // As a JSON number it would pass through a double when a state gains a field.
          .withConfigOverride(
              BigDecimal.class,
              decimal -> decimal.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING)))
          // A set that comes back in the order it was stored keeps results the same across a
          // restart.
          .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
          .build();

  private final List<StreamFunction<?>> steps;
  private final Supplier<Object[]> init;
  private final List<ObjectReader> readers = new ArrayList<>();
  private final List<ObjectWriter> writers = new ArrayList<>();

  /** The steps whose state has an array or a collection, which a function could change in place. */
  private final BitSet mutable = new BitSet();

  /** A state's type is the argument that its step gives to the interface {@code declaredBy}. */
  StateCodec(List<StreamFunction<?>> steps, Class<?> declaredBy, Supplier<Object[]> init) {
    this.steps = steps;
    this.init = init;
    Object[] initial = init.get();
    for (int i = 0; i < initial.length; i++) {
      JavaType[] declared =
          json.getTypeFactory()
              .findTypeParameters(json.constructType(steps.get(i).getClass()), declaredBy);
      JavaType type =
          declared.length == 0 || declared[0].isJavaLangObject()
              ? json.constructType(initial[i].getClass())
              : declared[0];
      requireStorable(i, type, new HashSet<>());
      requireOrderKept(i, type.getRawClass(), initial[i]);
      readers.add(json.readerFor(type));
      writers.add(json.writerFor(type));
    }
  }

  boolean isImmutable() {
    return mutable.isEmpty();
  }

  /** States that share nothing with these that could be changed. */
  Object[] copy(Object[] states) {
    Object[] copies = states.clone();
    try {
      for (int i = mutable.nextSetBit(0); i >= 0; i = mutable.nextSetBit(i + 1)) {
        copies[i] = readers.get(i).readValue(writers.get(i).writeValueAsBytes(states[i]));
      }
    } catch (IOException e) {
      throw unstorable(e);
    }
    return copies;
  }

  private static TidetableException unstorable(IOException cause) {
    return new TidetableException(
        "a function's state cannot be stored as JSON: " + cause.getMessage(), cause);
  }

  byte[] encode(Object[] states) {
    ByteArrayBuilder bytes = new ByteArrayBuilder(64);
    try (JsonGenerator out = json.createGenerator(bytes)) {
      out.writeStartArray();
      for (int i = 0; i < states.length; i++) {
        writers.get(i).writeValue(out, states[i]);
      }
      out.writeEndArray();
    } catch (IOException e) {
      throw unstorable(e);
    }
    return bytes.toByteArray();
  }

  Object[] decode(byte[] stored) {
    Object[] states = new Object[readers.size()];
    try (JsonParser in = json.createParser(stored)) {
      in.nextToken();
      for (int i = 0; i < states.length; i++) {
        in.nextToken();
        states[i] = readers.get(i).readValue(in);
      }
      if (in.nextToken() == JsonToken.END_ARRAY) {
        return states;
      }
    } catch (IOException changed) {
      // The state's type has changed since; the slow way below finds out whether it still fits.
    }
    return decodeChanged(stored);
  }

  private Object[] decodeChanged(byte[] stored) {
    Object[] states = init.get();
    int step = 0;
    try {
      JsonNode old = json.readTree(stored);
      JsonNode initial = json.readTree(encode(states));
      if (old.size() != states.length) {
        throw new TidetableException(
            "the stored state is of "
                + old.size()
                + " functions, not "
                + states.length
                + "; start over with --fresh");
      }
      for (; step < states.length; step++) {
        addNewFields(readers.get(step).getValueType(), old.get(step), initial.get(step));
        states[step] = readers.get(step).readValue(old.get(step));
      }
      return states;
    } catch (IOException e) {
      throw new TidetableException(
          "the stored state of "
              + name(step)
              + " no longer fits its type: "
              + reason(e)
              + ". Change the type back (new fields are fine), or start over with --fresh",
          e);
    }
  }

  private void addNewFields(JavaType type, JsonNode old, JsonNode initial) {
    if (type.isRecordType() && old instanceof ObjectNode fields && initial.isObject()) {
      for (RecordComponent component : type.getRawClass().getRecordComponents()) {
        String name = component.getName();
        if (fields.has(name)) {
          addNewFields(typeOf(component, type), fields.get(name), initial.path(name));
        } else {
          fields.set(name, initial.get(name));
        }
      }
    }
  }

  /** JSON does not say what class a value had, so its declared type has to. */
  private void requireStorable(int step, JavaType type, Set<JavaType> seen) {
    Class<?> raw = type.getRawClass();
    if (!seen.add(type)
        || raw.isPrimitive()
        || raw.isEnum()
        || SCALARS.contains(raw)
        || raw.getPackageName().equals("java.time")) {
      return;
    }
    if (type.isContainerType()) {
      mutable.set(step);
      requireStorable(step, type.getContentType(), seen);
      if (type.isMapLikeType()) {
        JavaType key = type.getKeyType();
        if (key.isContainerType() || key.isRecordType()) {
          throw new TidetableException(
              "the state of "
                  + name(step)
                  + " has a map keyed by "
                  + key.toCanonical()
                  + "; use strings, numbers or enums as keys");
        }
        requireStorable(step, key, seen);
      }
    } else if (raw.isRecord()) {
      for (RecordComponent component : raw.getRecordComponents()) {
        requireStorable(step, typeOf(component, type), seen);
      }
    } else {
      throw new TidetableException(
          "the state of "
              + name(step)
              + " holds a "
              + raw.getName()
              + ", which cannot be stored; use records, numbers, strings, arrays, collections of"
              + " those, or a Timetable");
    }
  }

  /** A sorted collection comes back as its declared type, and in its natural order. */
  private void requireOrderKept(int step, Class<?> declared, @Nullable Object value) {
    if (value instanceof Record record) {
      for (RecordComponent component : Records.components(record)) {
        requireOrderKept(step, component.getType(), Records.read(record, component));
      }
    } else if (value instanceof SortedMap<?, ?> map) {
      requireNaturalOrder(step, declared, SortedMap.class, map.comparator());
    } else if (value instanceof SortedSet<?> set) {
      requireNaturalOrder(step, declared, SortedSet.class, set.comparator());
    } else if (value instanceof PriorityQueue<?> queue) {
      requireNaturalOrder(step, declared, PriorityQueue.class, queue.comparator());
    }
  }

  private void requireNaturalOrder(
      int step, Class<?> declared, Class<?> sorted, @Nullable Comparator<?> comparator) {
    if (comparator != null || !sorted.isAssignableFrom(declared)) {
      throw new TidetableException(
          "the state of "
              + name(step)
              + " has a collection that would lose its order when stored; declare it as a "
              + sorted.getSimpleName()
              + ", and give it no comparator");
    }
  }

  private JavaType typeOf(RecordComponent component, JavaType record) {
    return json.getTypeFactory()
        .resolveMemberType(component.getGenericType(), record.getBindings());
  }

  private String name(int step) {
    return StepName.shown(steps.get(step));
  }

  private static String reason(IOException e) {
    if (e instanceof UnrecognizedPropertyException gone) {
      return "the field \"" + gone.getPropertyName() + "\" is gone";
    }
    String where =
        e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()
            ? mapping.getPath().stream()
                .map(part ->
                    part.getFieldName() == null
                        ? String.valueOf(part.getIndex())
                        : part.getFieldName())
                .collect(Collectors.joining(".", "at \"", "\", "))
            : "";
    String what =
        e instanceof JsonProcessingException processing
            ? processing.getOriginalMessage()
            : e.toString();
    return where + what.replaceFirst("(?s) ?[(;\\n].*", "");
  }
}

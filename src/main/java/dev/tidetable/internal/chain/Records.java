package dev.tidetable.internal.chain;

import dev.tidetable.table.TidetableException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the components of users' records, which need not be public. */
final class Records {
  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          RecordComponent[] components = type.getRecordComponents();
          Arrays.stream(components)
              .forEach(component -> component.getAccessor().setAccessible(true));
          return components;
        }
      };

  private Records() {}

  static RecordComponent[] components(Record record) {
    return COMPONENTS.get(record.getClass());
  }

  /** The value of one of {@link #components}. */
  static @Nullable Object read(Record record, RecordComponent component) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new TidetableException(
          "cannot read " + component.getName() + " of " + record.getClass().getName() + ": " + e,
          e);
    }
  }
}

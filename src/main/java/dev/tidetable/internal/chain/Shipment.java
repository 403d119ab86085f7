package dev.tidetable.internal.chain;

import dev.tidetable.table.TidetableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.LinkedHashMap;
import java.util.Map;

/** A chain in the serialized form in which Flink's tasks get it. */
public final class Shipment {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Map<String, Class<?>> classes = new LinkedHashMap<>();

  Shipment(Chain chain) {
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.put(type.getName(), type);
          }
        }) {
      out.writeObject(chain);
    } catch (NotSerializableException e) {
      throw new TidetableException(
          "a function cannot be sent to Flink, since it holds a "
              + e.getMessage()
              + ", which is not Serializable; keep such things in a static field",
          e);
    } catch (IOException e) {
      throw unfit(e);
    }
  }

  /** A copy of the chain, without whatever its functions hold in transient fields. */
  public Chain unpack() {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            Class<?> written = classes.get(type.getName());
            return written == null ? super.resolveClass(type) : written;
          }
        }) {
      return (Chain) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw unfit(e);
    }
  }

  /** Refuses a function that tasks with this class loader could not load. */
  public void requireLoadableBy(ClassLoader tasks) {
    for (Class<?> type : classes.values()) {
      try {
        Class.forName(type.getName(), false, tasks);
      } catch (ClassNotFoundException e) {
        throw new TidetableException(
            "Flink's tasks cannot load "
                + type.getName()
                + "; compile it onto the class path, or give its jar to the builder's jars()",
            e);
      }
    }
  }

  private static TidetableException unfit(Exception cause) {
    return new TidetableException("a function cannot be sent to Flink: " + cause, cause);
  }
}

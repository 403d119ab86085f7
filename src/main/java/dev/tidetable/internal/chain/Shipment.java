package dev.tidetable.internal.chain;

import dev.tidetable.table.TidetableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.LinkedHashMap;

/** Functions in the serialized form in which Flink's tasks get them. */
public final class Shipment implements Serializable {
  private static final long serialVersionUID = 1;

  /** Stands in for a Path, which is not Serializable, though users hold one as a parameter. */
  private record PathName(String name) implements Serializable {
    private Object readResolve() {
      return Path.of(name);
    }
  }

  private final byte[] bytes;

  /** The stream that carries a shipment finds these with its own class loader. */
  private final LinkedHashMap<String, Class<?>> classes = new LinkedHashMap<>();

  Shipment(Serializable content) {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new Packer(written)) {
      out.writeObject(content);
    } catch (NotSerializableException e) {
      throw new TidetableException(
          "a function cannot be sent to Flink, since it holds a "
              + e.getMessage()
              + ", which is not Serializable; keep such things in a static field",
          e);
    } catch (IOException e) {
      throw unfit(e);
    }
    bytes = written.toByteArray();
  }

  /** A copy of the chain, without whatever its functions hold in transient fields. */
  public Chain unpack() {
    return (Chain) content();
  }

  Object content() {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            Class<?> written = classes.get(type.getName());
            return written == null ? super.resolveClass(type) : written;
          }
        }) {
      return in.readObject();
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

  private final class Packer extends ObjectOutputStream {
    Packer(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected void annotateClass(Class<?> type) {
      classes.put(type.getName(), type);
    }

    @Override
    protected Object replaceObject(Object value) {
      return value instanceof Path path && path.getFileSystem().equals(FileSystems.getDefault())
          ? new PathName(path.toString())
          : value;
    }
  }
}

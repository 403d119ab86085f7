package dev.tidetable.internal.runtime.flink.data;

import dev.tidetable.internal.resume.Manifest;
import dev.tidetable.internal.rows.TableCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** A value as its length, then the bytes of its {@link Codec}. */
public final class CodecSerializer<T> extends TypeSerializer<T> {
  private static final long serialVersionUID = 1;
  private static final byte[] NO_BYTES = {};

  private final Codec<T> codec;
  private transient @Nullable TableCodec tables;
  private transient byte @Nullable [] buffer;

  public CodecSerializer(Codec<T> codec) {
    this.codec = codec;
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return new CodecSerializer<>(codec);
  }

  @Override
  public @Nullable T createInstance() {
    return null;
  }

  @Override
  public T copy(T from) {
    return codec.copy(from);
  }

  @Override
  public T copy(T from, T reuse) {
    return copy(from);
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    int length = source.readInt();
    target.writeInt(length);
    target.write(source, length);
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public void serialize(T value, DataOutputView target) throws IOException {
    codec.write(value, tables().start());
    ByteBuffer bytes = tables().finish();
    target.writeInt(bytes.limit());
    target.write(bytes.array(), 0, bytes.limit());
  }

  @Override
  public T deserialize(DataInputView source) throws IOException {
    int length = source.readInt();
    byte[] bytes = Objects.requireNonNullElse(buffer, NO_BYTES);
    bytes = bytes.length < length ? new byte[length + length / 4] : bytes;
    buffer = bytes;
    source.readFully(bytes, 0, length);
    return codec.read(tables(), TableCodec.wrap(bytes, 0, length));
  }

  @Override
  public T deserialize(T reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    return new Snapshot<>(codec);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CodecSerializer<?> that && codec.equals(that.codec);
  }

  @Override
  public int hashCode() {
    return codec.type().getName().hashCode();
  }

  private TableCodec tables() {
    if (tables == null) {
      tables = new TableCodec();
    }
    return tables;
  }

  /** The format version and the codec's name. Savepoints name this class, so it must not move. */
  public static class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private @Nullable Codec<T> codec;

    public Snapshot() {}

    private Snapshot(Codec<T> codec) {
      this.codec = codec;
    }

    @Override
    public int getCurrentVersion() {
      return Manifest.FORMAT;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(Codecs.nameOf(Objects.requireNonNull(codec)));
    }

    @Override
    @SuppressWarnings("unchecked") // The name was written for a codec of this type.
    public void readSnapshot(int version, DataInputView in, ClassLoader loader) throws IOException {
      Manifest.requireKnownFormat(version);
      codec = (Codec<T>) Codecs.named(in.readUTF(), version);
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
      return new CodecSerializer<>(Objects.requireNonNull(codec));
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> old) {
      if (!(old instanceof Snapshot<T> that)
          || codec == null
          || that.codec == null
          || codec.type() != that.codec.type()) {
        return TypeSerializerSchemaCompatibility.incompatible();
      }
      return codec.equals(that.codec)
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.compatibleAfterMigration();
    }
  }
}

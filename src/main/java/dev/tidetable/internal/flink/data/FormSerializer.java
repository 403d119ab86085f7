package dev.tidetable.internal.flink.data;

import dev.tidetable.internal.format.TableCodec;
import dev.tidetable.internal.resume.Manifest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** A value as its length, then the bytes of its {@link Form}. */
public final class FormSerializer<T> extends TypeSerializer<T> {
  private static final long serialVersionUID = 1;
  private static final byte[] NO_BYTES = {};

  private final Form<T> form;
  private transient @Nullable TableCodec codec;
  private transient byte @Nullable [] buffer;

  public FormSerializer(Form<T> form) {
    this.form = form;
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return new FormSerializer<>(form);
  }

  @Override
  public @Nullable T createInstance() {
    return null;
  }

  @Override
  public T copy(T from) {
    return form.copy(from);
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
    form.write(value, codec().start());
    ByteBuffer bytes = codec().finish();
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
    return form.read(codec(), TableCodec.wrap(bytes, 0, length));
  }

  @Override
  public T deserialize(T reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    return new Snapshot<>(form);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FormSerializer<?> that && form.equals(that.form);
  }

  @Override
  public int hashCode() {
    return form.type().getName().hashCode();
  }

  private TableCodec codec() {
    if (codec == null) {
      codec = new TableCodec();
    }
    return codec;
  }

  /** The format version and the form's name. Savepoints name this class, so it must not move. */
  public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private @Nullable Form<T> form;

    public Snapshot() {}

    private Snapshot(Form<T> form) {
      this.form = form;
    }

    @Override
    public int getCurrentVersion() {
      return Manifest.FORMAT;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(Forms.nameOf(Objects.requireNonNull(form)));
    }

    @Override
    @SuppressWarnings("unchecked") // The name was written for a form of this type.
    public void readSnapshot(int version, DataInputView in, ClassLoader loader) throws IOException {
      Manifest.requireKnownFormat(version);
      form = (Form<T>) Forms.named(in.readUTF());
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
      return new FormSerializer<>(Objects.requireNonNull(form));
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> old) {
      return old instanceof Snapshot<T> that && Objects.equals(form, that.form)
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.incompatible();
    }
  }
}

package dev.tidetable.internal.flink.data;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** Tells Flink to serialize a class by its {@link Form}, so that Kryo is never needed. */
public final class FormType<T> extends TypeInformation<T> {
  private static final long serialVersionUID = 1;

  private final Form<T> form;

  public FormType(Form<T> form) {
    this.form = form;
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public Class<T> getTypeClass() {
    return form.type();
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return new FormSerializer<>(form);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof FormType<?>;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FormType<?> that && form.equals(that.form);
  }

  @Override
  public int hashCode() {
    return form.type().getName().hashCode();
  }

  @Override
  public String toString() {
    return form.type().getSimpleName();
  }
}

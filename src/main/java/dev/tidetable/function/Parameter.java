package dev.tidetable.function;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a component of a function's record, which is {@code name=value} on the command line. A
 * component without this annotation is a required parameter.
 *
 * <pre>{@code
 * record Alarm(String column, @Parameter(value = "the highest safe value", orElse = "90") double limit)
 * }</pre>
 *
 * <p>A component may be a number or {@code BigDecimal}, boolean, string, enum, {@code Duration},
 * {@code Period}, {@code ZoneId} or {@code Path}; of a type with a static {@code parse} method,
 * such as {@code Instant}, {@code LocalDate}, {@code LocalTime} or {@code Span}; or an array, list
 * or set of those, written with commas. Any other record stands for its own components. A map from
 * strings takes every parameter that has no component.
 *
 * <p>A {@code Path} is sent to Flink as its name. Read the file in {@link StreamFunction#prepare},
 * and name it in {@link StreamFunction#filesRead} so that no run writes over it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Parameter {
  /** What the parameter means, in a few words. */
  String value() default "";

  /** Its name on the command line, where the component cannot have it, as with {@code columns}. */
  String name() default "";

  /** The value if the parameter is left out, written as on the command line. */
  String orElse() default "";

  /** Whether it may be left out with no default. It is then null, or empty if a list or array. */
  boolean optional() default false;
}

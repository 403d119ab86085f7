package dev.tidetable.function;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The help that {@code tidetable functions} prints for a function. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Description {
  /** What the function does, in one sentence. */
  String value();

  /** What comes out, and anything else that a user has to know. */
  String result() default "";

  /** What follows the function's name in a typical command. */
  String example() default "";
}

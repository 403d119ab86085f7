package dev.tidetable.internal.loader;

import dev.tidetable.function.Parameter;
import dev.tidetable.internal.chain.StepName;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A record component, seen as a parameter. */
record Slot(RecordComponent component, String help, String orElse, boolean optional) {
  /** The components of a record, and none for any other class. */
  static List<Slot> of(Class<?> type) {
    List<Slot> slots = new ArrayList<>();
    if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        Parameter about = component.getAnnotation(Parameter.class);
        slots.add(
            about == null
                ? new Slot(component, "", "", false)
                : new Slot(component, about.value(), about.orElse(), about.optional()));
      }
    }
    return slots;
  }

  /** What a user can write: the components, with those of each nested record in its place. */
  static List<Slot> flat(Class<?> type) {
    List<Slot> slots = new ArrayList<>();
    for (Slot slot : of(type)) {
      slots.addAll(slot.isNested() ? flat(slot.component.getType()) : List.of(slot));
    }
    return slots;
  }

  String name() {
    return StepName.parameterName(component);
  }

  boolean isRequired() {
    return !optional && orElse.isEmpty();
  }

  boolean isNested() {
    Class<?> type = component.getType();
    return type.isRecord() && type != component.getDeclaringRecord() && Values.parser(type) == null;
  }

  /** Whether this takes every parameter that has no component of its own. */
  boolean takesTheRest() {
    return component.getType() == Map.class;
  }
}

package dev.tidetable.internal.loader;

import dev.tidetable.function.Description;
import java.util.ArrayList;
import java.util.List;

/** What a function says about itself. A part that it leaves out is empty. */
public record FunctionHelp(
    String name, String summary, String result, String example, List<Entry> parameters) {
  /** A parameter. Its {@code need} is "required", "optional" or "default" and the value. */
  public record Entry(String name, String need, String meaning) {
    public boolean isRequired() {
      return need.equals(REQUIRED);
    }
  }

  private static final String REQUIRED = "required";

  /** The help of every built-in function. */
  public static List<FunctionHelp> ofBuiltins() {
    List<FunctionHelp> all = new ArrayList<>();
    Builtins.BY_NAME.forEach((name, type) -> all.add(of(name, type)));
    return all;
  }

  /** The help of a built-in function, a source file or a class. */
  public static FunctionHelp of(String name, FunctionLoader loader) {
    return of(name, loader.classes(List.of(name)).get(0));
  }

  private static FunctionHelp of(String name, Class<?> type) {
    List<Entry> parameters = Slot.flat(type).stream().map(FunctionHelp::entry).toList();
    Description about = type.getAnnotation(Description.class);
    if (about == null) {
      return new FunctionHelp(name, "", "", "", parameters);
    }
    String example = about.example().isEmpty() ? "" : name + " " + about.example();
    return new FunctionHelp(name, about.value(), about.result(), example, parameters);
  }

  private static Entry entry(Slot slot) {
    String need = slot.isRequired() ? REQUIRED : "optional";
    return new Entry(
        slot.takesTheRest() ? "NAME" : slot.name(),
        slot.orElse().isEmpty() ? need : "default " + slot.orElse(),
        slot.help());
  }
}

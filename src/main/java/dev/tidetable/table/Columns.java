package dev.tidetable.table;

import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The columns that a function reads, with their types. Declaring them makes a run faster, catches a
 * misspelt name before any row is read, and lets a bad value in another column pass.
 *
 * <pre>{@code Columns.only().number("temp").text("site")}</pre>
 */
public final class Columns implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Set<ColumnType> ANY = typesThat(type -> true);
  private static final Set<ColumnType> NUMBERS = typesThat(ColumnType::isNumber);

  @SuppressWarnings("serial") // A LinkedHashMap of the JDK's own sets.
  private final Map<String, Set<ColumnType>> named;

  private final boolean others;

  private final boolean required;

  private Columns(Map<String, Set<ColumnType>> named, boolean others, boolean required) {
    this.required = required;
    this.named = named;
    this.others = others;
  }

  /** Every column of the input. Those that are then named must exist, and get their types. */
  public static Columns all() {
    return new Columns(new LinkedHashMap<>(), true, true);
  }

  /** Only the columns that are then named, and {@code key}. */
  public static Columns only() {
    return new Columns(new LinkedHashMap<>(), false, true);
  }

  /**
   * Also a column of numbers: whole ones, doubles or decimals, as the input has them. Quoted
   * numbers stay text, which {@link Timetable#doubles} and the like read as numbers.
   */
  public Columns number(String name) {
    return with(name, NUMBERS);
  }

  /** Also a column of text. */
  public Columns text(String name) {
    return typed(name, ColumnType.TEXT);
  }

  /** Also a column of exactly this type. */
  public Columns typed(String name, ColumnType type) {
    return with(name, Set.of(type));
  }

  /** Also a column of whatever type the input has. */
  public Columns any(String name) {
    return named.containsKey(name) ? this : with(name, ANY);
  }

  /** The same columns of an input that need not have them all, as one of several need not. */
  public Columns whereFound() {
    return new Columns(named, others, false);
  }

  /** The named columns that must exist, in order. */
  public List<String> names() {
    return required ? List.copyOf(named.keySet()) : List.of();
  }

  /** All the named columns, in order, whether or not they must exist. */
  public List<String> declared() {
    return List.copyOf(named.keySet());
  }

  /** Whether columns that were not named are read too. */
  public boolean readsOthers() {
    return others;
  }

  /** Whether a reader has to deliver this column. */
  public boolean reads(String name) {
    return others || named.containsKey(name) || name.equals(Timetable.KEY);
  }

  /**
   * The types that a column may have: all, unless it was named with fewer. Each precision and scale
   * of decimals is a type.
   */
  public Set<ColumnType> types(String name) {
    return named.getOrDefault(name, ANY);
  }

  private Columns with(String name, Set<ColumnType> types) {
    Map<String, Set<ColumnType>> more = new LinkedHashMap<>(named);
    more.put(name, types);
    return new Columns(more, others, required);
  }

  @Override
  public String toString() {
    Map<String, Object> shown = new LinkedHashMap<>(named);
    named.forEach((name, types) -> {
      if (types.size() > 1) {
        shown.put(name, types.contains(ColumnType.TEXT) ? "any" : "number");
      }
    });
    return (others ? "all columns, with " : "only ") + shown;
  }

  private static Set<ColumnType> typesThat(Predicate<ColumnType> test) {
    return Collections.unmodifiableSet(
        new LinkedHashSet<>(ColumnType.all().stream().filter(test).toList()));
  }
}

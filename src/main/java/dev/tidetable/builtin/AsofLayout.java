package dev.tidetable.builtin;

import dev.tidetable.builtin.AsofSides.Narrowing;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where an {@link Asof} puts each column of a merged table. Either side may have a value in any
 * column, so each has a place for both. One that no value is expected in is left out while empty.
 */
final class AsofLayout {
  /**
   * A column of the results.
   *
   * @param from the position of its cells in the merged table, {@link #TIME} or {@link #NOWHERE}
   * @param matched whether they are the match's, and not the kept row's own
   * @param always false if it is there only when it has a value
   */
  record Part(String name, int from, boolean matched, boolean always, @Nullable Narrowing type) {}

  static final int TIME = -1;
  static final int NOWHERE = -2;

  private final List<Part> parts = new ArrayList<>();
  private final List<Integer> unclaimed = new ArrayList<>();
  private final Asof asof;
  private final AsofSides sides;
  private final Schema merged;
  private final Schema claimed;

  /** {@code claimed} has the columns in which the group's kept rows have had a value. */
  AsofLayout(Asof asof, AsofSides sides, Schema merged, Schema claimed) {
    this.asof = asof;
    this.sides = sides;
    this.merged = merged;
    this.claimed = claimed;
    Stream<String> first = Stream.concat(Stream.of(Timetable.SOURCE), sides.left().stream());
    inMerged(first).filter(name -> !name.equals(Timetable.KEY)).forEach(this::addOwn);
    if (asof.names().isEmpty()) {
      inMerged(sides.right().stream()).filter(name -> !isShared(name)).forEach(this::addMatched);
    } else {
      asof.names().stream()
          .filter(name -> !sides.groupBy().contains(name))
          .forEach(this::addMatched);
    }
    for (String name : sides.expected()) {
      if (!name.equals(Timetable.KEY)
          && parts.stream().noneMatch(part -> part.name().equals(name))) {
        parts.add(new Part(name, NOWHERE, false, true, null));
      }
    }
    if (merged.has(Timetable.KEY)) {
      addOwn(Timetable.KEY);
    }
  }

  /** In the order of the results. */
  List<Part> parts() {
    return parts;
  }

  /** The positions of the columns that are the match's only until a kept row has a value there. */
  List<Integer> unclaimed() {
    return unclaimed;
  }

  private Stream<String> inMerged(Stream<String> first) {
    return Stream.concat(first, merged.names().stream()).distinct().filter(merged::has);
  }

  private void addOwn(String name) {
    int from = merged.indexOf(name);
    if (!isRight(name)) {
      boolean always = isLeft(name) || sides.expected().contains(name);
      parts.add(new Part(name, from, false, always, sides.leftTypes().get(name)));
    } else if (sides.learns()) {
      unclaimed.add(from);
    } else {
      parts.add(new Part(sides.leftName() + "." + name, from, false, false, null));
    }
  }

  private void addMatched(String name) {
    boolean isTime = name.equals(Timetable.TIMESTAMP);
    String result = !isTime && isRight(name) ? name : asof.with() + "." + name;
    boolean always =
        sides.right().contains(name)
            || asof.names().contains(name)
            || sides.expected().contains(result);
    parts.add(
        new Part(
            result,
            isTime ? TIME : merged.indexOf(name),
            true,
            always,
            sides.rightTypes().get(name)));
  }

  /** Whether the results have the match's cells under this very name. */
  private boolean isRight(String name) {
    return !isLeft(name)
        && !sides.elsewhere().contains(name)
        && (asof.names().isEmpty() || asof.names().contains(name))
        && (sides.learns() || sides.right().contains(name));
  }

  /** A later step that reads quotes.price says that both sides have a price. */
  private boolean isLeft(String name) {
    return sides.left().contains(name)
        || sides.expected().contains(asof.with() + "." + name)
        || claimed.has(name)
        || isShared(name);
  }

  private boolean isShared(String name) {
    return name.equals(Timetable.SOURCE)
        || sides.groupBy().contains(name)
        || (name.equals(Timetable.KEY) && (sides.learns() || sides.left().contains(name)));
  }
}

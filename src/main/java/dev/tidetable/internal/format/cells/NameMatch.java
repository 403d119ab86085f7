package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gives a file's columns the names under which they are asked for. */
public final class NameMatch {
  /** The column for what a file calls "timestamp", if the rows' times are elsewhere. */
  public static final String OTHER_TIMESTAMP = "body." + Timetable.TIMESTAMP;

  private NameMatch() {}

  /**
   * The name of each column: as the function, the schema or an earlier file spells it, if that
   * differs only in letter case, spaces and underscores. No two are the same.
   */
  public static List<String> of(List<String> inFile, TextRequest request) {
    List<String> asked = new ArrayList<>(request.columns().declared());
    for (String name : asked) {
      if (Names.find(inFile, name).size() > 1) {
        throw new TidetableException("more than one column is named " + Grid.quoted(name));
      }
    }
    asked.addAll(request.options().schema().names());
    asked.addAll(new TreeSet<>(request.earlier().keySet()));
    asked.add(Timetable.KEY);
    Set<String> exact = new HashSet<>(asked);
    Set<String> taken = new HashSet<>(inFile);
    List<String> names = new ArrayList<>(inFile);
    for (String name : asked) {
      List<Integer> found = taken.contains(name) ? List.of() : Names.find(inFile, name);
      if (found.size() == 1 && !exact.contains(names.get(found.get(0)))) {
        names.set(found.get(0), name);
        taken.add(name);
      }
    }
    Set<String> given = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      String base = names.get(i).equals(Timetable.TIMESTAMP) ? OTHER_TIMESTAMP : names.get(i);
      String name = base;
      for (int copy = 2; given.contains(name) || (copy > 2 && taken.contains(name)); copy++) {
        name = base + "_" + copy;
      }
      given.add(name);
      names.set(i, name);
    }
    return names;
  }
}

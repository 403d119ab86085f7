package dev.tidetable.internal.spi;

import java.util.ArrayList;
import java.util.List;

/** A run's decisions on types, held in this process. Threads may share it. */
public final class LocalTypes implements RunTypes {
  private final List<Decision> decisions = new ArrayList<>();

  public LocalTypes() {}

  public LocalTypes(List<Decision> made) {
    decisions.addAll(made);
  }

  @Override
  public synchronized List<Decision> settle(int known, List<Decision> proposed) {
    if (known == decisions.size()) {
      decisions.addAll(proposed);
    }
    return List.copyOf(decisions.subList(known, decisions.size()));
  }
}

package dev.tidetable.bench;

import java.io.IOException;
import java.util.Map;

/** A program and its input, under the name that it has in a table. */
record Contestant(String name, Trial trial) {
  /** One measured run. It fails unless every row of the output is right. */
  interface Trial {
    Map<Metric, Double> run(Lab lab) throws IOException;
  }
}

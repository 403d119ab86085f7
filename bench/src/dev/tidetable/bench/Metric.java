package dev.tidetable.bench;

import java.util.Locale;

/** What is measured. Less is better for all. */
enum Metric {
  WALL("wall s", 2),
  CPU("CPU s", 2),
  MEMORY("peak MB", 0),
  RESUME("of it, resumed s", 2),
  P50("p50 ms", 0),
  P99("p99 ms", 0),
  CORE("% of a core", 1),
  BROKER_GROWTH("broker growth, bytes", 0),
  TRANSACTION_IDS("new transaction ids", 0),
  STATE_GROWTH("state growth, bytes", 0);

  private final String title;
  private final int decimals;

  Metric(String title, int decimals) {
    this.title = title;
    this.decimals = decimals;
  }

  String format(double value) {
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }

  @Override
  public String toString() {
    return title;
  }
}

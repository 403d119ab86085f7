package dev.tidetable.internal.builtin;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * {@link Fingerprints} in ascending order, each with a time. They are in a table, since a state
 * with an array counts as mutable, and would be copied through JSON at each checkpoint.
 *
 * @param entries the times, and each fingerprint's two halves
 * @param newest the latest of the times
 */
public record FingerprintRun(Timetable entries, long newest) {
  private static final Schema HALVES =
      Schema.of(List.of("high", "low"), List.of(ColumnType.LONG, ColumnType.LONG));

  /** JSON parsers refuse a string of over 20 million characters. */
  private static final int STORED_TOGETHER = 1 << 16;

  /** Each takes the distance to the right place down to about its square root. */
  private static final int GUESSES = 4;

  /**
   * Entries as they are stored: each is its fingerprint, then its age in {@code width} bytes.
   *
   * @param unit the nanoseconds that an age is counted in
   */
  record Packed(long newest, long unit, int width, List<byte[]> parts) {}

  /** Takes entries in ascending order. */
  static final class Builder {
    private final ColumnBuilder times;
    private final ColumnBuilder highs;
    private final ColumnBuilder lows;
    private long newest = Long.MIN_VALUE;

    Builder(int room) {
      times = new ColumnBuilder(ColumnType.TIME, room);
      highs = new ColumnBuilder(ColumnType.LONG, room);
      lows = new ColumnBuilder(ColumnType.LONG, room);
    }

    void add(long high, long low, long time) {
      times.addBits(time);
      highs.addBits(high);
      lows.addBits(low);
      newest = Math.max(newest, time);
    }

    FingerprintRun build() {
      return new FingerprintRun(
          Timetable.of((TimeColumn) times.build(), HALVES, List.of(highs.build(), lows.build())),
          newest);
    }
  }

  int size() {
    return entries.rowCount();
  }

  /**
   * Raises the time of each of the first {@code count} rows to that of its entry, if it has one.
   * Fingerprints are spread evenly, so their values tell where to look. All rows take each guess
   * together, so that their waits for memory overlap.
   */
  void find(Fingerprints wanted, int count, long[] times) {
    LongColumn highs = highs();
    LongColumn lows = lows();
    int last = size() - 1;
    double density = size() / 0x1p64;
    int[] places = new int[count];
    for (int guess = 0; guess < GUESSES; guess++) {
      for (int i = 0; i < places.length; i++) {
        double distance = (double) wanted.high[i] - (double) highs.bits(places[i]);
        places[i] = Math.clamp(places[i] + (long) (distance * density), 0, last);
      }
    }
    for (int row = 0; row < count; row++) {
      long high = wanted.high[row];
      int at = places[row];
      while (at > 0 && highs.bits(at) >= high) {
        at--;
      }
      for (; at <= last && highs.bits(at) <= high; at++) {
        if (highs.bits(at) == high && lows.bits(at) == wanted.low[row]) {
          times[row] = Math.max(times[row], entries.times().bits(at));
        }
      }
    }
  }

  /** The entries of both, but for those before {@code oldest}. */
  FingerprintRun merge(FingerprintRun other, long oldest) {
    Builder both = new Builder(size() + other.size());
    LongColumn highs = highs();
    LongColumn otherHighs = other.highs();
    int mine = 0;
    int theirs = 0;
    while (mine < highs.size() || theirs < otherHighs.size()) {
      if (theirs == otherHighs.size()
          || (mine < highs.size() && highs.bits(mine) <= otherHighs.bits(theirs))) {
        copy(mine++, oldest, both);
      } else {
        other.copy(theirs++, oldest, both);
      }
    }
    return both.build();
  }

  private void copy(int entry, long oldest, Builder to) {
    long time = entries.times().bits(entry);
    if (time >= oldest) {
      to.add(highs().bits(entry), lows().bits(entry), time);
    }
  }

  @JsonValue
  Packed pack() {
    TimeColumn times = entries.times();
    long unit = 1_000_000_000;
    long greatestAge = 0;
    for (int i = 0; i < size(); i++) {
      long age = newest - times.bits(i);
      greatestAge = Math.max(greatestAge, age);
      while (age % unit != 0) {
        unit /= 1000;
      }
    }
    int width = Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(greatestAge / unit), Byte.SIZE);
    List<byte[]> parts = new ArrayList<>();
    for (int from = 0; from < size(); from += STORED_TOGETHER) {
      int to = Math.min(size(), from + STORED_TOGETHER);
      ByteBuffer part = ByteBuffer.allocate((to - from) * (2 * Long.BYTES + width));
      for (int i = from; i < to; i++) {
        part.putLong(highs().bits(i)).putLong(lows().bits(i));
        long age = (newest - times.bits(i)) / unit;
        for (int place = 0; place < width; place++) {
          part.put((byte) (age >>> (Byte.SIZE * place)));
        }
      }
      parts.add(part.array());
    }
    return new Packed(newest, unit, width, parts);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static FingerprintRun unpack(Packed packed) {
    Builder run =
        new Builder(
            packed.parts.stream()
                .mapToInt(part -> part.length / (2 * Long.BYTES + packed.width))
                .sum());
    for (byte[] stored : packed.parts) {
      ByteBuffer part = ByteBuffer.wrap(stored);
      while (part.hasRemaining()) {
        long high = part.getLong();
        long low = part.getLong();
        long age = 0;
        for (int place = 0; place < packed.width; place++) {
          age |= Byte.toUnsignedLong(part.get()) << (Byte.SIZE * place);
        }
        run.add(high, low, packed.newest - age * packed.unit);
      }
    }
    return run.build();
  }

  private LongColumn highs() {
    return (LongColumn) entries.column(0);
  }

  private LongColumn lows() {
    return (LongColumn) entries.column(1);
  }
}

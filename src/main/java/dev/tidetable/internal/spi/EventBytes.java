package dev.tidetable.internal.spi;

import java.util.Arrays;

/** A batch of events, each a range of bytes. The bytes are not copied. */
public final class EventBytes {
  /** The most bytes that one event can have. */
  public static final int MAX_BYTES = Source.MAX_EVENT_BYTES;

  private byte[][] arrays;
  private int[] starts;
  private int[] ends;
  private long[] times;
  private int size;

  /** An empty batch with room for {@code expectedSize} events; it grows as needed. */
  public EventBytes(int expectedSize) {
    arrays = new byte[expectedSize][];
    starts = new int[expectedSize];
    ends = new int[expectedSize];
    times = new long[expectedSize];
  }

  /**
   * Adds the bytes from {@code from} up to, but not including, {@code to}.
   *
   * @param nanos the time of the event's rows, unless the decoder takes that from a column
   */
  public void add(byte[] bytes, int from, int to, long nanos) {
    if (size == arrays.length) {
      int capacity = Math.max(16, size * 2);
      arrays = Arrays.copyOf(arrays, capacity);
      starts = Arrays.copyOf(starts, capacity);
      ends = Arrays.copyOf(ends, capacity);
      times = Arrays.copyOf(times, capacity);
    }
    arrays[size] = bytes;
    starts[size] = from;
    ends[size] = to;
    times[size++] = nanos;
  }

  public int size() {
    return size;
  }

  /** One event's bytes. They are copied only if their array has others too. */
  public byte[] bytes(int event) {
    byte[] array = arrays[event];
    return ends[event] - starts[event] == array.length
        ? array
        : Arrays.copyOfRange(array, starts[event], ends[event]);
  }

  public byte[] array(int event) {
    return arrays[event];
  }

  public int start(int event) {
    return starts[event];
  }

  public int end(int event) {
    return ends[event];
  }

  public long nanos(int event) {
    return times[event];
  }
}

package dev.tidetable.internal.io;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tidetable.internal.text.Powers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing buffer that text and numbers are printed into. An instance serves one thread. */
public final class ByteSink {
  private static final int LONGEST_NUMBER = 32;

  /** Any decimal of this many digits is the only one of its length that gives its double. */
  private static final int SAFE_DIGITS = 15;

  private byte[] bytes;
  private int size;

  public ByteSink() {
    this(256);
  }

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** The buffer itself, filled up to {@link #size}. The next put may replace it. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  public ByteSink clear() {
    size = 0;
    return this;
  }

  /** Adds one byte, such as an ASCII character. */
  public ByteSink put(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
    return this;
  }

  public ByteSink put(byte[] source) {
    return put(source, 0, source.length);
  }

  public ByteSink put(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
    return this;
  }

  /** A key that was not UTF-8 gets back the bytes that it had. */
  public ByteSink putUtf8(String text) {
    int length = text.length();
    reserve(length);
    for (int i = 0; i < length; i++) {
      char unit = text.charAt(i);
      if (unit >= 0x80) {
        return put(LosslessUtf8.encode(text));
      }
      bytes[size + i] = (byte) unit;
    }
    size += length;
    return this;
  }

  public ByteSink putLong(long value) {
    reserve(LONGEST_NUMBER);
    size = NumberOutput.outputLong(value, bytes, size);
    return this;
  }

  /** Adds the last {@code width} digits of a number that is not negative, with leading zeros. */
  public ByteSink putDigits(long value, int width) {
    reserve(width);
    long rest = value;
    for (int at = size + width - 1; at >= size; at--) {
      long tens = rest / 10;
      bytes[at] = (byte) ('0' + (rest - tens * 10));
      rest = tens;
    }
    size += width;
    return this;
  }

  /**
   * Adds the fewest digits that read back as {@code value}, always with a point: 36.0, 0.25,
   * 1.0E-7, NaN, -Infinity. There is no exponent from 0.001 up to 10^16.
   */
  public ByteSink putDouble(double value) {
    double magnitude = Math.abs(value);
    if (!(magnitude >= 1e-3 && magnitude < 1e16)) {
      return putUtf8(NumberOutput.toString(value, true));
    }
    if (value < 0) {
      put('-');
    }
    return putShortDecimal(magnitude) ? this : putPlain(NumberOutput.toString(magnitude, true));
  }

  /** Most readings have few digits, which one multiplication finds and one division confirms. */
  private boolean putShortDecimal(double magnitude) {
    long whole = (long) magnitude;
    int decimals = SAFE_DIGITS;
    while (decimals > 0 && whole >= Powers.ofTen(SAFE_DIGITS - decimals)) {
      decimals--;
    }
    long scale = Powers.ofTen(decimals);
    long digits = Math.round(magnitude * (double) scale);
    if (decimals == 0 || (double) digits / (double) scale != magnitude) {
      return false;
    }
    long fraction = digits - whole * scale;
    while (decimals > 4 && fraction % 10_000 == 0) {
      fraction /= 10_000;
      decimals -= 4;
    }
    while (decimals > 1 && fraction % 10 == 0) {
      fraction /= 10;
      decimals--;
    }
    putLong(whole).put('.').putDigits(fraction, decimals);
    return true;
  }

  /** Writes 1.25E7 as 12500000.0. */
  private ByteSink putPlain(String number) {
    int end = number.indexOf('E');
    if (end < 0) {
      return putUtf8(number);
    }
    int point = 2 + Integer.parseInt(number, end + 1, number.length(), 10);
    put(number.charAt(0));
    for (int i = 2; i < Math.max(end, point + 1); i++) {
      if (i == point) {
        put('.');
      }
      put(i < end ? number.charAt(i) : '0');
    }
    return this;
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      int needed = Math.addExact(size, more);
      bytes = Arrays.copyOf(bytes, Math.max(needed, needed + needed / 2));
    }
  }

  /** The bytes so far, read as UTF-8. */
  @Override
  public String toString() {
    return new String(bytes, 0, size, StandardCharsets.UTF_8);
  }
}

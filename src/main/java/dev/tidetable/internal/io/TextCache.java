package dev.tidetable.internal.io;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Gives short text that it has met before as the same String. That saves making it, and hashing it
 * again wherever rows are grouped. It grows up to a fixed size. An instance serves one thread.
 */
public final class TextCache {
  private static final int LONGEST = 48;
  private static final int PROBES = 4;

  private static final int FIRST_BITS = 10;

  private final int mostBits;
  private @Nullable String[] texts = {};
  private int[] hashes = {};
  private int bits;
  private int kept;

  /** A cache of up to 2 to the power of {@code mostBits} strings. */
  public TextCache(int mostBits) {
    this.mostBits = mostBits;
    resize(Math.min(mostBits, FIRST_BITS));
  }

  /** These characters as a String. */
  public String of(char[] chars, int offset, int length) {
    if (length > LONGEST) {
      return new String(chars, offset, length);
    }
    int hash = 0;
    for (int i = 0; i < length; i++) {
      hash = 31 * hash + chars[offset + i];
    }
    int slot = slotOf(hash);
    String known = texts[slot];
    return known != null && spells(known, chars, offset, length)
        ? known
        : keep(slot, hash, new String(chars, offset, length));
  }

  /** These bytes as a String, as {@link LosslessUtf8#decode} reads them. */
  public String of(byte[] bytes) {
    if (bytes.length > LONGEST) {
      return LosslessUtf8.decode(bytes);
    }
    int hash = 0;
    int allBits = 0;
    for (byte unit : bytes) {
      hash = 31 * hash + unit;
      allBits |= unit;
    }
    if (allBits < 0) {
      char[] chars = LosslessUtf8.decode(bytes).toCharArray();
      return of(chars, 0, chars.length);
    }
    int slot = slotOf(hash);
    String known = texts[slot];
    return known != null && spells(known, bytes)
        ? known
        : keep(slot, hash, new String(bytes, StandardCharsets.ISO_8859_1));
  }

  private static boolean spells(String text, char[] chars, int offset, int length) {
    boolean same = text.length() == length;
    for (int i = 0; same && i < length; i++) {
      same = text.charAt(i) == chars[offset + i];
    }
    return same;
  }

  private static boolean spells(String text, byte[] ascii) {
    boolean same = text.length() == ascii.length;
    for (int i = 0; same && i < ascii.length; i++) {
      same = text.charAt(i) == ascii[i];
    }
    return same;
  }

  /** The slot that has this hash, else a free one, else one to give up. */
  private int slotOf(int hash) {
    int first = (hash * 0x9E3779B9) >>> (Integer.SIZE - bits);
    for (int slot = first; slot < first + PROBES; slot++) {
      if (hashes[slot] == hash || texts[slot] == null) {
        return slot;
      }
    }
    return first;
  }

  private String keep(int slot, int hash, String text) {
    hashes[slot] = hash;
    texts[slot] = text;
    if (bits < mostBits && ++kept > texts.length / 4) {
      resize(Math.min(mostBits, bits + 2));
    }
    return text;
  }

  /** What was known is met again soon enough. */
  private void resize(int newBits) {
    bits = newBits;
    texts = new String[(1 << bits) + PROBES];
    hashes = new int[texts.length];
    kept = 0;
  }
}

package dev.tidetable.internal.io;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/**
 * Any bytes as a String and back, so that a binary key reaches the result unchanged. A byte that is
 * not UTF-8 becomes the lone surrogate U+DC00 plus its value, which no real text holds.
 */
public final class LosslessUtf8 {
  private static final int ESCAPE = 0xDC00;

  private LosslessUtf8() {}

  public static String decode(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (text.indexOf(0xFFFD) < 0) {
      return text;
    }
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (ESCAPE | Byte.toUnsignedInt(in.get())));
    }
    return out.flip().toString();
  }

  public static byte[] encode(String text) {
    int escape = nextEscape(text, 0);
    if (escape < 0) {
      return text.getBytes(StandardCharsets.UTF_8);
    }
    ByteSink bytes = new ByteSink(text.length());
    int from = 0;
    for (; escape >= 0; escape = nextEscape(text, from)) {
      bytes.putUtf8(text.substring(from, escape)).put(text.charAt(escape) - ESCAPE);
      from = escape + 1;
    }
    return bytes.putUtf8(text.substring(from)).toByteArray();
  }

  private static int nextEscape(String text, int from) {
    for (int i = from; i < text.length(); i++) {
      if ((text.charAt(i) & 0xFF80) == (ESCAPE | 0x80)
          && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) {
        return i;
      }
    }
    return -1;
  }
}

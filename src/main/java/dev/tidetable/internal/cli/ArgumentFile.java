package dev.tidetable.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the arguments in a file, which are split and quoted as by a shell. Picocli's reader would
 * not do: it keeps a byte-order mark, and takes a missing file for an argument.
 */
final class ArgumentFile {
  private static final int MOST_BYTES = 1 << 20;

  private ArgumentFile() {}

  static List<String> read(String file) {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      byte[] bytes = in.readNBytes(MOST_BYTES);
      if (bytes.length == MOST_BYTES) {
        throw new UsageException("@" + file + " is too large for a file of arguments");
      }
      boolean wide = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE;
      String text = (wide ? UTF_16 : UTF_8).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return split(text.replaceFirst("^\\uFEFF", ""), file);
    } catch (CharacterCodingException e) {
      throw new UsageException("@" + file + " is not UTF-8 text; save it as that");
    } catch (IOException e) {
      throw new UsageException("cannot read the arguments in @" + file + ": " + IoErrors.reason(e));
    }
  }

  static List<String> split(String text, String file) {
    List<String> words = new ArrayList<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (!splitLine(lines.get(i), words)) {
        // Not the line itself, which may hold a secret.
        throw new UsageException("@" + file + ", line " + (i + 1) + ": a quote is not closed");
      }
    }
    return words;
  }

  /**
   * False if a quote is left open. A backslash escapes only a quote or a space, so paths keep
   * theirs.
   */
  private static boolean splitLine(String line, List<String> words) {
    StringBuilder word = null;
    char quote = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (quote == 0 && (isEnd(line, i) || (c == '#' && word == null))) {
        break;
      }
      if (quote == 0 && Character.isWhitespace(c)) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      String escaped = quote == 0 ? "'\" " : quote == '"' ? "\"\\" : "";
      if (c == '\\' && i + 1 < line.length() && escaped.indexOf(line.charAt(i + 1)) >= 0) {
        word.append(line.charAt(++i));
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else {
        word.append(c);
      }
    }
    if (word != null) {
      words.add(word.toString());
    }
    return quote == 0;
  }

  /** A command that is pasted from a shell ends its lines in a backslash. */
  private static boolean isEnd(String line, int at) {
    return line.charAt(at) == '\\' && line.substring(at + 1).isBlank();
  }
}

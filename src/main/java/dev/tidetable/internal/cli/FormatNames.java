package dev.tidetable.internal.cli;

import dev.tidetable.internal.format.FileFormats;
import java.util.Iterator;

/** What --format takes, for its help and for a shell. */
final class FormatNames implements Iterable<String> {
  @Override
  public Iterator<String> iterator() {
    return FileFormats.writableNames().iterator();
  }
}

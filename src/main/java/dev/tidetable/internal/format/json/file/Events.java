package dev.tidetable.internal.format.json.file;

import java.io.IOException;
import java.util.List;

/** The text of a file's events, some at a time. */
interface Events {
  /** An object or an array of objects, if all is well, and the line at which it starts. */
  record Event(long line, String text) {}

  /** The next events, or none at the end. The first call gives enough to tell types by. */
  List<Event> next() throws IOException;

  /** The line that reading has come to. */
  long line();
}

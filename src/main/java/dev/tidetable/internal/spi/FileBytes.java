package dev.tidetable.internal.spi;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The bytes of one file, which several threads may read in any order. */
public interface FileBytes {
  /** The file's path as it was given, or what stands for a pipe. */
  String name();

  long size();

  /** Fills {@code target} from {@code position} on. Past the file's end it throws EOFException. */
  void read(ByteBuffer target, long position) throws IOException;
}

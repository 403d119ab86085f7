package dev.tidetable.internal.resume;

import dev.tidetable.internal.io.DamagedState;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * What the end of a snapshot's file says of the rest. Each ends with a mark and a CRC-32C, which
 * Flink never reads: it finds everything by offsets and lengths.
 */
public enum FileChecksum {
  RIGHT,
  WRONG,
  /** The file is of format 1, or its end is damaged. */
  ABSENT;

  /** "tidesum1" in ASCII. */
  private static final long MARK = 0x7469646573756d31L;

  private static final int TRAILER_BYTES = Long.BYTES + Integer.BYTES;

  public static Checksum start() {
    return new CRC32C();
  }

  /** What to write after the bytes that went into {@code sum}. */
  public static byte[] trailer(Checksum sum) {
    return ByteBuffer.allocate(TRAILER_BYTES).putLong(MARK).putInt((int) sum.getValue()).array();
  }

  /** Reads the whole file. */
  public static FileChecksum of(Path file) throws IOException {
    FileSystem files = file.getFileSystem();
    try (InputStream in = files.open(file)) {
      return of(in, files.getFileStatus(file).getLen());
    }
  }

  /** Reads all {@code size} bytes. */
  public static FileChecksum of(InputStream stream, long size) throws IOException {
    long left = size - TRAILER_BYTES;
    if (left < 0) {
      return ABSENT;
    }
    Checksum sum = start();
    byte[] buffer = new byte[1 << 16];
    DataInputStream in = new DataInputStream(stream);
    while (left > 0) {
      int length = (int) Math.min(left, buffer.length);
      in.readFully(buffer, 0, length);
      sum.update(buffer, 0, length);
      left -= length;
    }
    if (in.readLong() != MARK) {
      return ABSENT;
    }
    return in.readInt() == (int) sum.getValue() ? RIGHT : WRONG;
  }

  /** Refuses the file that this was found of, unless it is right or, being older, needs none. */
  public void require(Path file, boolean mustBeThere) {
    if (this == WRONG || (this == ABSENT && mustBeThere)) {
      throw new DamagedState(
          StateFolder.spell(file),
          this == WRONG ? "it does not match its checksum" : "its end is missing or changed");
    }
  }
}

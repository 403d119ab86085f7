package dev.tidetable.internal.rows;

import dev.tidetable.internal.io.ScratchFile;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Blocks of rows on disk, written in order and then read once. */
final class SortedRun {
  private record Extent(long position, int length) {}

  /** The file and the buffers that the runs of one sorter share. */
  static final class Disk implements AutoCloseable {
    private final ScratchFile file;
    private final TableCodec codec = new TableCodec();
    private byte[] buffer = new byte[0];

    Disk(ScratchFile file) {
      this.file = file;
    }

    @Override
    public void close() {
      file.close();
    }
  }

  private final Disk disk;
  private final ArrayDeque<Extent> blocks = new ArrayDeque<>();
  private long firstTime;
  private long lastTime = Long.MIN_VALUE;
  private long lastPlace = Long.MIN_VALUE;

  SortedRun(Disk disk) {
    this.disk = disk;
  }

  long firstTime() {
    return firstTime;
  }

  long lastTime() {
    return lastTime;
  }

  /** Whether the run stays in order with this block after it. */
  boolean leadsTo(Batch block) {
    return Batches.compare(block, 0, lastTime, lastPlace) >= 0;
  }

  void append(Batch block) {
    if (blocks.isEmpty()) {
      firstTime = block.rows().times().bits(0);
    }
    ByteBuffer bytes = disk.codec.start().putBatch(block).finish();
    blocks.add(new Extent(disk.file.size(), bytes.limit()));
    disk.file.append(bytes);
    lastTime = block.rows().times().bits(block.size() - 1);
    lastPlace = block.places()[block.size() - 1];
  }

  @Nullable Batch next() {
    Extent block = blocks.poll();
    if (block == null) {
      return null;
    }
    if (disk.buffer.length < block.length()) {
      disk.buffer = new byte[block.length()];
    }
    ByteBuffer bytes = TableCodec.wrap(disk.buffer, 0, block.length());
    disk.file.read(bytes, block.position());
    return disk.codec.getBatch(bytes.flip());
  }
}

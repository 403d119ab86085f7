package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.internal.io.ScratchFile;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.runtime.flink.data.Codecs;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A copy of all that went into one transaction, kept until that has committed. It is by key group,
 * so that after rescaling a lost result is sent again by the subtask that sends its group's next.
 *
 * <p>Stored, a key group is a list of entries: a length, the transaction's token, and the bytes of
 * an {@link Outgoing}. A length of 0 ends it.
 */
final class Journal implements AutoCloseable {
  private static final long MOST_ON_HEAP = Math.min(64 << 20, HeapShare.JOURNAL.bytes());
  private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;
  private static final int ARRAY_OVERHEAD = 24;

  private record Spilled(long position, int length) {}

  private static final class KeyGroup {
    final List<Spilled> spilled = new ArrayList<>();
    final List<byte[]> entries = new ArrayList<>();
  }

  private final long token = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  private final Map<Integer, KeyGroup> keyGroups = new HashMap<>();
  private boolean isUsed;
  private long onHeap;
  private @Nullable ScratchFile file;

  long token() {
    return token;
  }

  boolean isEmpty() {
    return !isUsed && keyGroups.isEmpty();
  }

  /** Makes the transaction one that has to be committed, even with no entry. */
  void use() {
    isUsed = true;
  }

  void add(int keyGroup, Outgoing value, TableCodec codec) {
    Codecs.OUTGOING.write(value, codec.start());
    ByteBuffer bytes = codec.finish();
    byte[] entry =
        ByteBuffer.allocate(HEADER_BYTES + bytes.limit())
            .putInt(bytes.limit())
            .putLong(token)
            .put(bytes)
            .array();
    keyGroups.computeIfAbsent(keyGroup, unused -> new KeyGroup()).entries.add(entry);
    onHeap += entry.length + ARRAY_OVERHEAD;
    if (onHeap > MOST_ON_HEAP) {
      spill();
    }
  }

  /** Writes one key group's entries of several journals, oldest first. */
  static void write(Collection<Journal> journals, int keyGroup, DataOutputStream out)
      throws IOException {
    for (Journal journal : journals) {
      for (Iterator<byte[]> parts = journal.parts(keyGroup); parts.hasNext(); ) {
        out.write(parts.next());
      }
    }
    out.writeInt(0);
  }

  /** Reads one key group, and gives the entries of the transactions with these tokens. */
  static void read(DataInputStream in, Set<Long> tokens, Consumer<Outgoing> out)
      throws IOException {
    TableCodec codec = new TableCodec();
    for (int length = in.readInt(); length > 0; length = in.readInt()) {
      boolean wanted = tokens.contains(in.readLong());
      byte[] bytes = new byte[length];
      in.readFully(bytes);
      if (wanted) {
        out.accept(Codecs.OUTGOING.read(codec, TableCodec.wrap(bytes, 0, length)));
      }
    }
  }

  /** Gives every entry, each group's in order. */
  void replay(TableCodec codec, Consumer<Outgoing> out) {
    for (int keyGroup : keyGroups.keySet()) {
      parts(keyGroup)
          .forEachRemaining(bytes -> {
            for (int at = 0; at < bytes.length; ) {
              int length = ByteBuffer.wrap(bytes).getInt(at);
              out.accept(
                  Codecs.OUTGOING.read(codec, TableCodec.wrap(bytes, at + HEADER_BYTES, length)));
              at += HEADER_BYTES + length;
            }
          });
    }
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  /** A key group's bytes, in parts that each hold whole entries. */
  private Iterator<byte[]> parts(int keyGroup) {
    KeyGroup own = keyGroups.getOrDefault(keyGroup, new KeyGroup());
    return Stream.concat(own.spilled.stream().map(this::read), own.entries.stream()).iterator();
  }

  private byte[] read(Spilled part) {
    ByteBuffer bytes = ByteBuffer.allocate(part.length());
    Objects.requireNonNull(file).read(bytes, part.position());
    return bytes.array();
  }

  /** A long checkpoint interval then costs disk, not heap. */
  private void spill() {
    file = file == null ? new ScratchFile() : file;
    for (KeyGroup keyGroup : keyGroups.values()) {
      ByteBuffer bytes =
          ByteBuffer.allocate(keyGroup.entries.stream().mapToInt(entry -> entry.length).sum());
      keyGroup.entries.forEach(bytes::put);
      keyGroup.entries.clear();
      keyGroup.spilled.add(new Spilled(file.size(), bytes.capacity()));
      file.append(bytes.flip());
    }
    onHeap = 0;
  }
}

package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.spi.RunTypes.Decision;
import dev.tidetable.internal.spi.RunTypes.Question;
import dev.tidetable.table.ColumnType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A run's decisions on types, as its checkpoints hold them.
 *
 * @param fromFormatOne whether the run began under 0.1, whose state has late columns of which it
 *     kept no record
 */
public record StoredTypes(List<Decision> decisions, boolean fromFormatOne) {
  static final StoredTypes NONE = new StoredTypes(List.of(), false);
  static final StoredTypes OF_FORMAT_ONE = new StoredTypes(List.of(), true);

  static StoredTypes read(DataInput in) throws IOException {
    List<Decision> decisions = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      decisions.add(
          new Decision(
              Question.valueOf(in.readUTF()), in.readUTF(), ColumnType.parse(in.readUTF())));
    }
    return new StoredTypes(decisions, in.readBoolean());
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(decisions.size());
    for (Decision decision : decisions) {
      out.writeUTF(decision.question().name());
      out.writeUTF(decision.column());
      out.writeUTF(decision.type().toString());
    }
    out.writeBoolean(fromFormatOne);
  }
}

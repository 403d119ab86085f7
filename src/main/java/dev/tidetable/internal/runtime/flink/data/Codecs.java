package dev.tidetable.internal.runtime.flink.data;

import dev.tidetable.internal.engine.Group;
import dev.tidetable.internal.engine.GroupFormat;
import dev.tidetable.internal.engine.GroupedBatch;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * The binary form of each class that the job sends or stores. GROUP and OUTGOING are in savepoints.
 */
public final class Codecs {
  public static final Codec<Timetable> TABLE = new TimetableCodec();
  public static final Codec<Group> GROUP = new GroupCodec(/* formatOne= */ false);
  public static final Codec<Parcel> PARCEL = new ParcelCodec();
  public static final Codec<Outgoing> OUTGOING = new OutgoingCodec();

  private static final Map<String, Codec<?>> BY_NAME =
      Map.of("table", TABLE, "group", GROUP, "parcel", PARCEL, "outgoing", OUTGOING);

  private Codecs() {}

  /** The codec for what was written under this name, in this version of the format. */
  static Codec<?> named(String name, int format) {
    Codec<?> codec = Objects.requireNonNull(BY_NAME.get(name), name);
    return format == 1 && codec.equals(GROUP) ? new GroupCodec(/* formatOne= */ true) : codec;
  }

  static String nameOf(Codec<?> codec) {
    return BY_NAME.entrySet().stream()
        .filter(entry -> entry.getValue().type() == codec.type())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow();
  }

  private record TimetableCodec() implements Codec<Timetable> {
    @Override
    public Class<Timetable> type() {
      return Timetable.class;
    }

    @Override
    public void write(Timetable table, TableCodec out) {
      out.putTable(table);
    }

    @Override
    public Timetable read(TableCodec codec, ByteBuffer in) {
      return codec.getTable(in);
    }
  }

  /** It writes the newest format, whichever it reads. */
  private record GroupCodec(boolean formatOne) implements Codec<Group> {
    @Override
    public Class<Group> type() {
      return Group.class;
    }

    @Override
    public void write(Group group, TableCodec out) {
      GroupFormat.write(group, out);
    }

    @Override
    public Group read(TableCodec codec, ByteBuffer in) {
      return formatOne ? GroupFormat.readFormatOne(codec, in) : GroupFormat.read(codec, in);
    }

    @Override
    public Group copy(Group group) {
      return group.copy();
    }
  }

  private record ParcelCodec() implements Codec<Parcel> {
    /** In place of the count of tombstones. Controls are few and never stored. */
    private static final int CONTROLS = -1;

    @Override
    public Class<Parcel> type() {
      return Parcel.class;
    }

    @Override
    public void write(Parcel parcel, TableCodec out) {
      GroupedBatch rows = parcel.rows();
      out.putBatch(rows.batch()).putInt(rows.ids().length);
      for (int i = 0; i < rows.ids().length; i++) {
        out.putText(rows.ids()[i]).putInt(rows.ends()[i]);
      }
      if (!parcel.controls().isEmpty()) {
        out.putInt(CONTROLS).putText(parcel.key()).putBytes(toBytes(parcel.controls()));
        return;
      }
      out.putInt(parcel.tombstones());
      parcel.rejected().forEach(event -> putRejected(event, out));
    }

    @Override
    public Parcel read(TableCodec codec, ByteBuffer in) {
      Batch batch = codec.getBatch(in);
      String[] ids = new String[in.getInt()];
      int[] ends = new int[ids.length];
      for (int i = 0; i < ids.length; i++) {
        ids[i] = codec.getText(in);
        ends[i] = in.getInt();
      }
      int tombstones = in.getInt();
      if (tombstones == CONTROLS) {
        String key = codec.getText(in);
        return Parcel.of(toControls(TableCodec.getBytes(in)), key);
      }
      List<Rejected> rejected = new ArrayList<>();
      while (in.hasRemaining()) {
        rejected.add(getRejected(codec, in));
      }
      return Parcel.of(new GroupedBatch(batch, ids, ends), rejected, tombstones);
    }

    private static byte[] toBytes(List<Control> controls) {
      return SerializationUtils.serialize(controls.toArray(new Control[0]));
    }

    private static List<Control> toControls(byte[] bytes) {
      try {
        return List.of(
            InstantiationUtil.<Control[]>deserializeObject(bytes, Control.class.getClassLoader()));
      } catch (IOException | ClassNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private record OutgoingCodec() implements Codec<Outgoing> {
    private static final int RESULTS = 0;
    private static final int REFUSED = 1;
    private static final int LATE = 2;
    private static final int SEALED = 3;
    private static final int NAMED_RESULTS = 4;
    private static final int REJECTED_BY_STEP = 5;

    @Override
    public Class<Outgoing> type() {
      return Outgoing.class;
    }

    @Override
    public void write(Outgoing value, TableCodec out) {
      out.putText(value.groupId());
      switch (value) {
        case Outgoing.Results results when results.output().equals(Outputs.MAIN) ->
            out.putInt(RESULTS).putTable(results.rows());
        case Outgoing.Results results ->
            out.putInt(NAMED_RESULTS).putText(results.output()).putTable(results.rows());
        case Outgoing.RejectedByStep rejected ->
            out.putInt(REJECTED_BY_STEP)
                .putText(rejected.step())
                .putTable(rejected.rows())
                .putText(rejected.reason());
        case Outgoing.Refused refused -> putRejected(refused.event(), out.putInt(REFUSED));
        case Outgoing.Late late -> out.putInt(LATE).putBatch(late.rows()).putText(late.reason());
        case Outgoing.Sealed end ->
            out.putInt(SEALED)
                .putText(end.receipt().runId())
                .putInt(end.receipt().writer())
                .putLong(end.receipt().token());
      }
    }

    @Override
    public Outgoing read(TableCodec codec, ByteBuffer in) {
      String groupId = codec.getText(in);
      return switch (in.getInt()) {
        case RESULTS -> new Outgoing.Results(Outputs.MAIN, groupId, codec.getTable(in));
        case NAMED_RESULTS -> new Outgoing.Results(codec.getText(in), groupId, codec.getTable(in));
        case REJECTED_BY_STEP ->
            new Outgoing.RejectedByStep(
                groupId, codec.getText(in), codec.getTable(in), codec.getText(in));
        case REFUSED -> new Outgoing.Refused(groupId, getRejected(codec, in));
        case LATE -> new Outgoing.Late(groupId, codec.getBatch(in), codec.getText(in));
        case SEALED ->
            new Outgoing.Sealed(groupId, new Receipt(codec.getText(in), in.getInt(), in.getLong()));
        default -> throw new TidetableException("the stored results are damaged");
      };
    }
  }

  private static void putRejected(Rejected event, TableCodec out) {
    out.putText(event.origin().name())
        .putInt(event.origin().partition())
        .putLong(event.origin().offset())
        .putLong(event.millis());
    putOptional(event.key(), out);
    putOptional(event.value(), out);
    out.putInt(event.headers().size());
    event.headers().forEach(header -> putOptional(header.value(), out.putText(header.name())));
    out.putText(event.reason());
  }

  private static Rejected getRejected(TableCodec codec, ByteBuffer in) {
    return new Rejected(
        new Origin(codec.getText(in), in.getInt(), in.getLong()),
        in.getLong(),
        getOptional(in),
        getOptional(in),
        Stream.generate(() -> new Rejected.Header(codec.getText(in), getOptional(in)))
            .limit(in.getInt())
            .toList(),
        codec.getText(in));
  }

  private static void putOptional(byte @Nullable [] bytes, TableCodec out) {
    out.putInt(bytes == null ? 0 : 1);
    if (bytes != null) {
      out.putBytes(bytes);
    }
  }

  private static byte @Nullable [] getOptional(ByteBuffer in) {
    return in.getInt() == 0 ? null : TableCodec.getBytes(in);
  }
}

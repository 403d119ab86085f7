package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.engine.Group;
import dev.tidetable.internal.io.DamagedState;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.io.StoredJson;
import dev.tidetable.internal.resume.FileChecksum;
import dev.tidetable.internal.resume.Ledger;
import dev.tidetable.internal.resume.Manifest;
import dev.tidetable.internal.resume.StateFolder;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.runtime.flink.sink.Receipts;
import dev.tidetable.internal.runtime.flink.source.TopicSplit;
import dev.tidetable.internal.runtime.flink.state.StateFiles;
import dev.tidetable.internal.spi.StateStore;
import dev.tidetable.table.TidetableException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.LocalRecoveryConfig;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.UncompressedStreamCompressionDecorator;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackendBuilder;
import org.apache.flink.runtime.state.heap.HeapPriorityQueueSetFactory;
import org.apache.flink.runtime.state.metrics.LatencyTrackingStateConfig;
import org.apache.flink.runtime.state.metrics.SizeTrackingStateConfig;
import org.apache.flink.runtime.state.ttl.TtlTimeProvider;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;

/**
 * What a checkpoint or savepoint holds, read with no job and none of the user's classes.
 *
 * @param positions by the rank of each input, the next offset of each partition
 * @param counts over all the run's starts, by name
 */
public record StoredState(
    Map<Integer, Map<Integer, Long>> positions,
    Map<String, Long> counts,
    StateStore<Group> groups) {
  private static final ClassLoader LOADER = StoredState.class.getClassLoader();

  public static StoredState read(String snapshot) {
    try {
      Collection<OperatorState> operators = operators(snapshot);
      Map<Integer, Map<Integer, Long>> positions = new TreeMap<>();
      for (byte[] bytes : lists(subtasks(operators, TopicJob.SOURCE_UID), "SourceReaderState")) {
        KafkaPartitionSplit split =
            SimpleVersionedSerialization.readVersionAndDeSerialize(
                new TopicSplit.Serializer(), bytes);
        positions
            .computeIfAbsent(TopicSplit.rankOf(split), rank -> new TreeMap<>())
            .put(split.getPartition(), split.getStartingOffset());
      }
      Collection<OperatorSubtaskState> windows = subtasks(operators, TopicJob.WINDOWS_UID);
      Map<String, Long> counts = new LinkedHashMap<>();
      for (byte[] json : lists(windows, WindowOperator.TALLY.getName())) {
        Map<String, Long> totals = StoredJson.read(json, Tally.class, snapshot).totals();
        Arrays.stream(Figure.values())
            .filter(figure -> !figure.isMaximum())
            .map(Figure::label)
            .forEach(label -> counts.merge(label, totals.getOrDefault(label, 0L), Long::sum));
      }
      return new StoredState(positions, counts, new KeyedGroups(keyedState(windows)));
    } catch (Exception e) {
      throw unreadable(snapshot, e);
    }
  }

  /** Makes the check that the job will make when it restores {@code snapshot}. */
  static void requireMatches(String snapshot, Manifest run, Ledger ledger) {
    List<byte[]> receipts;
    try {
      receipts = receipts(operators(snapshot));
    } catch (Exception e) {
      throw unreadable(snapshot, e);
    }
    Receipts.lost(receipts, ledger, run.identity(), run.runId());
  }

  private static TidetableException unreadable(String snapshot, Exception cause) {
    if (cause instanceof DamagedState damage) {
      return damage;
    }
    String reason =
        cause instanceof IOException io
            ? IoErrors.reason(io)
            : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return new TidetableException("cannot read the state in " + snapshot + ": " + reason, cause);
  }

  /** The snapshot's contents, once every file of it has been checked. */
  private static Collection<OperatorState> operators(String snapshot) throws Exception {
    Path metadata = StateFolder.metadataOf(snapshot);
    FileChecksum checksum = FileChecksum.of(metadata);
    checksum.require(metadata, false);
    byte[] bytes;
    try (InputStream in = metadata.getFileSystem().open(metadata)) {
      bytes = in.readAllBytes();
    }
    Collection<OperatorState> operators;
    try {
      operators =
          Checkpoints.loadCheckpointMetadata(
                  new DataInputStream(new ByteArrayInputStream(bytes)), LOADER, snapshot)
              .getOperatorStates();
    } catch (IOException | RuntimeException e) {
      checksum.require(metadata, true);
      throw e;
    }
    for (OperatorState operator : operators) {
      for (OperatorSubtaskState subtask : operator.getStates()) {
        for (StreamStateHandle part : StateFiles.of(subtask)) {
          if (part instanceof FileStateHandle file) {
            StateFiles.requireIntact(file, checksum == FileChecksum.RIGHT);
          }
        }
      }
    }
    if (checksum == FileChecksum.ABSENT) {
      // Only what says that it is of format 1 may have no checksum.
      for (byte[] json : receipts(operators)) {
        checksum.require(metadata, StoredJson.read(json, Receipts.class, snapshot).format() != 1);
      }
    }
    return operators;
  }

  private static List<byte[]> receipts(Collection<OperatorState> operators) throws Exception {
    return lists(subtasks(operators, TopicJob.OUTBOX_UID), Receipts.STATE_NAME);
  }

  private static Collection<OperatorSubtaskState> subtasks(
      Collection<OperatorState> operators, String uid) {
    OperatorID id = new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
    return operators.stream()
        .filter(operator -> operator.getOperatorID().equals(id))
        .findFirst()
        .orElseThrow(() -> new TidetableException("it is not of a Tidetable run"))
        .getStates();
  }

  private static List<byte[]> lists(Collection<OperatorSubtaskState> subtasks, String name)
      throws Exception {
    List<byte[]> entries = new ArrayList<>();
    try (OperatorStateBackend backend =
        new DefaultOperatorStateBackendBuilder(
                LOADER,
                new ExecutionConfig(),
                false,
                subtasks.stream()
                    .flatMap(subtask -> subtask.getManagedOperatorState().stream())
                    .toList(),
                new CloseableRegistry())
            .build()) {
      var list = new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE);
      // Flink insists on the kind of list that was stored.
      (name.equals(Receipts.STATE_NAME)
              ? backend.getUnionListState(list)
              : backend.getListState(list))
          .get()
          .forEach(entries::add);
    }
    return entries;
  }

  private static HeapKeyedStateBackend<String> keyedState(Collection<OperatorSubtaskState> subtasks)
      throws Exception {
    KeyGroupRange all = KeyGroupRange.of(0, Parcel.KEY_GROUPS - 1);
    return new HeapKeyedStateBackendBuilder<>(
            null,
            StringSerializer.INSTANCE,
            LOADER,
            Parcel.KEY_GROUPS,
            all,
            new ExecutionConfig(),
            TtlTimeProvider.DEFAULT,
            LatencyTrackingStateConfig.disabled(),
            SizeTrackingStateConfig.disabled(),
            subtasks.stream().flatMap(subtask -> subtask.getManagedKeyedState().stream()).toList(),
            UncompressedStreamCompressionDecorator.INSTANCE,
            LocalRecoveryConfig.BACKUP_AND_RECOVERY_DISABLED,
            new HeapPriorityQueueSetFactory(all, Parcel.KEY_GROUPS, 1),
            true,
            new CloseableRegistry())
        .build();
  }
}

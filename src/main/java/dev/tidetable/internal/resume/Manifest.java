package dev.tidetable.internal.resume;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is settled when a run first starts. It is {@code run.json} in the state folder, with a copy
 * in the run's ledger. It holds no address and no client property.
 *
 * @param runId new at every fresh start
 * @param schema the input's column types, by name
 * @param starts the offsets of a run that does not start at the beginning; else none
 * @param fromTime the earliest time of a row that is read, in ISO 8601
 * @param finished whether the run was drained
 */
public record Manifest(
    int format,
    String runId,
    Identity identity,
    String inputTopicId,
    String outputTopicId,
    Map<String, ColumnType> schema,
    Map<Integer, Long> starts,
    @Nullable String fromTime,
    boolean finished) {
  /**
   * The version of all that a run stores: this file, its ledger, and its checkpoints and
   * savepoints.
   */
  public static final int FORMAT = 2;

  /** Refuses what a later Tidetable stored. */
  public static void requireKnownFormat(int format) {
    if (format < 1 || format > FORMAT) {
      throw new TidetableException(
          "the stored state has format version "
              + format
              + ", and this Tidetable reads up to version "
              + FORMAT
              + "; use a newer one");
    }
  }

  static Manifest parse(byte[] json, String where) {
    requireKnownFormat(StoredJson.read(json, JsonNode.class, where).path("format").asInt(FORMAT));
    return StoredJson.read(json, Manifest.class, where);
  }

  /** Which rows are left out by their time, at every start. */
  StartAt firstTime() {
    return fromTime == null ? StartAt.BEGINNING : StartAt.time(Instant.parse(fromTime));
  }

  public Schema columnTypes() {
    return Schema.of(List.copyOf(schema.keySet()), List.copyOf(schema.values()));
  }

  Manifest with(Identity newIdentity, Schema types) {
    Map<String, ColumnType> byName = new LinkedHashMap<>();
    types.names().forEach(name -> byName.put(name, types.type(name)));
    return new Manifest(
        FORMAT,
        runId,
        newIdentity,
        inputTopicId,
        outputTopicId,
        byName,
        starts,
        fromTime,
        finished);
  }

  Manifest asFinished() {
    return new Manifest(
        format, runId, identity, inputTopicId, outputTopicId, schema, starts, fromTime, true);
  }
}

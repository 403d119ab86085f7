package dev.tidetable.internal.resume;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidetable.internal.connector.kafka.SampledTypes;
import dev.tidetable.internal.io.DamagedState;
import dev.tidetable.internal.io.StoredJson;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * What is settled when a run first starts. It is {@code run.json} in the state folder, with a copy
 * in the run's ledger. It holds no address and no client property.
 *
 * @param runId new at every fresh start
 * @param inputs in the order of their ranks
 * @param outputIds by the outputs' names, and by those of the logs of outputs that commit apart
 * @param fromTime the earliest time of a row that is read, in ISO 8601
 * @param finished whether the run was drained
 */
public record Manifest(
    int format,
    String runId,
    Identity identity,
    List<StoredInput> inputs,
    Map<String, String> outputIds,
    @Nullable String fromTime,
    boolean finished) {
  /**
   * One input.
   *
   * @param schema its column types, by name
   * @param survey as of the first start
   * @param starts the offsets of a run that does not start at the beginning; else none
   */
  public record StoredInput(
      String name,
      String topicId,
      Map<String, String> schema,
      ColumnSurvey survey,
      Map<Integer, Long> starts) {
    Schema columnTypes() {
      return Schema.of(
          List.copyOf(schema.keySet()), schema.values().stream().map(ColumnType::parse).toList());
    }

    StoredInput with(SampledTypes sampled) {
      Schema types = sampled.format().read().schema();
      Map<String, String> byName = new LinkedHashMap<>();
      types.names().forEach(column -> byName.put(column, types.type(column).toString()));
      return new StoredInput(name, topicId, byName, sampled.survey(), starts);
    }
  }

  /** It had one input and one output. */
  record FormatOne(
      int format,
      String runId,
      Identity identity,
      String inputTopicId,
      String outputTopicId,
      Map<String, String> schema,
      Map<Integer, Long> starts,
      @Nullable String fromTime,
      boolean finished) {
    Manifest migrate() {
      return new Manifest(
          format,
          runId,
          identity,
          List.of(
              new StoredInput(
                  identity.input(), inputTopicId, schema, ColumnSurvey.NO_ROWS, starts)),
          Map.of(Outputs.MAIN, outputTopicId),
          fromTime,
          finished);
    }
  }

  /**
   * The version of all that a run stores: this file, its ledger, and its checkpoints and
   * savepoints.
   */
  public static final int FORMAT = 2;

  private static final String CHECKSUM = "checksum";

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

  /** One JSON object, whose last field is a checksum of all the bytes before that field. */
  byte[] toJson() {
    byte[] plain = StoredJson.write(this);
    return withChecksum(plain, plain.length - 1);
  }

  /** The checksum comes first, since a damaged version must not pass for a later one. */
  static Manifest parse(byte[] stored, String where) {
    int fields = stored.length - ending(0).length;
    boolean intact = fields > 0 && Arrays.equals(stored, withChecksum(stored, fields));
    JsonNode tree = StoredJson.read(stored, JsonNode.class, where);
    int format = tree.path("format").asInt(FORMAT);
    if (!intact && (tree.has(CHECKSUM) || (format > 1 && format <= FORMAT))) {
      throw new DamagedState(where, "it does not match its checksum");
    }
    requireKnownFormat(format);
    if (tree instanceof ObjectNode object) {
      object.remove(CHECKSUM);
    }
    byte[] json = StoredJson.write(tree);
    return format == 1
        ? StoredJson.read(json, FormatOne.class, where).migrate()
        : StoredJson.read(json, Manifest.class, where);
  }

  private static byte[] withChecksum(byte[] json, int length) {
    Checksum sum = FileChecksum.start();
    sum.update(json, 0, length);
    byte[] ending = ending(sum.getValue());
    return ByteBuffer.allocate(length + ending.length).put(json, 0, length).put(ending).array();
  }

  private static byte[] ending(long sum) {
    return (",\"" + CHECKSUM + "\":\"" + HexFormat.of().toHexDigits((int) sum) + "\"}")
        .getBytes(UTF_8);
  }

  /** Which rows are left out by their time, at every start. */
  StartAt firstTime() {
    return fromTime == null ? StartAt.BEGINNING : StartAt.time(Instant.parse(fromTime));
  }

  /** {@code types} has each input's. */
  Manifest with(Identity newIdentity, List<SampledTypes> types) {
    return new Manifest(
        FORMAT,
        runId,
        newIdentity,
        IntStream.range(0, inputs.size())
            .mapToObj(rank -> inputs.get(rank).with(types.get(rank)))
            .toList(),
        outputIds,
        fromTime,
        finished);
  }

  Manifest asFinished() {
    return new Manifest(format, runId, identity, inputs, outputIds, fromTime, true);
  }
}

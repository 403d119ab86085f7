package dev.tidetable.internal.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.tidetable.internal.engine.Group;
import dev.tidetable.internal.resume.Manifest;
import dev.tidetable.internal.resume.StateFolder;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.runtime.flink.StoredState;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable state}. */
@Command(
    name = "state",
    description = "Prints a run's position, its counts and each group's state, as JSON.",
    sortOptions = false,
    footer = {"", "Example:", "  tidetable state .tidetable/readings-to-totals --group pump-7"})
final class StateCommand implements Runnable {
  private static final int TRIES = 5;

  @Parameters(paramLabel = "DIR", description = "The run's state folder.")
  String location;

  @Option(
      names = "--group",
      paramLabel = "VALUE",
      description = "Only this group. Several columns' values are joined by commas.")
  @Nullable String group;

  @Override
  public void run() {
    try (StateFolder folder = new StateFolder(location)) {
      Manifest manifest = folder.manifest();
      if (manifest == null) {
        throw new TidetableException(whyNoRun(folder));
      }
      if (group != null && manifest.identity().groupBy().isEmpty()) {
        throw new TidetableException("this run has no --group-by; leave out --group");
      }
      print(manifest, newest(folder));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String whyNoRun(StateFolder folder) {
    List<String> runs = folder.runsInside();
    if (!runs.isEmpty()) {
      return "name one of the runs' folders in " + folder + ": " + String.join(", ", runs);
    }
    return (folder.exists()
            ? folder + " is not a run's state folder: it has no run.json"
            : "there is no folder " + folder)
        + ". By default a run keeps its state in .tidetable/NAME";
  }

  /** A live run deletes its older checkpoints, perhaps while one is being read. */
  private static StoredState newest(StateFolder folder) {
    for (int tries = 1; ; tries++) {
      String snapshot = folder.newestSnapshot();
      if (snapshot == null) {
        throw new TidetableException(folder + " has no checkpoint or savepoint yet");
      }
      try {
        return StoredState.read(snapshot);
      } catch (TidetableException e) {
        if (tries == TRIES || snapshot.equals(folder.newestSnapshot())) {
          throw e;
        }
      }
    }
  }

  private void print(Manifest manifest, StoredState state) throws IOException {
    List<String> all =
        state.groups().ids().stream()
            .filter(id -> !Objects.requireNonNull(state.groups().get(id)).isEmpty())
            .sorted()
            .toList();
    List<String> ids =
        all.stream().filter(id -> group == null || GroupId.plain(id).equals(group)).toList();
    if (group != null && ids.isEmpty()) {
      throw new TidetableException(
          "--group: "
              + Spelling.unknown("group", group, all.stream().map(GroupId::plain).toList()));
    }
    ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    try (JsonGenerator json =
        mapper
            .createGenerator(new FileOutputStream(FileDescriptor.out))
            .useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writePOJOField("run", manifest.identity());
      json.writeBooleanField("finished", manifest.finished());
      Map<String, Map<Integer, Long>> positions = new LinkedHashMap<>();
      state
          .positions()
          .forEach((rank, offsets) -> positions.put(manifest.inputs().get(rank).name(), offsets));
      json.writePOJOField(
          "position",
          manifest.inputs().size() == 1 ? state.positions().getOrDefault(0, Map.of()) : positions);
      json.writePOJOField("counts", state.counts());
      json.writeArrayFieldStart("groups");
      for (String id : ids) {
        Group stored = Objects.requireNonNull(state.groups().get(id));
        JsonNode states = mapper.readTree(stored.statesAsJson());
        json.writeStartObject();
        json.writeStringField("group", GroupId.plain(id));
        json.writeNumberField("waitingRows", stored.waitingRows());
        json.writePOJOField(
            "state", states.size() == 1 ? states.get(0) : states.isEmpty() ? null : states);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }
}

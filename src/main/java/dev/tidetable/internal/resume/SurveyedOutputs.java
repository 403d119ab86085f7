package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.RunTopics;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicIds;
import dev.tidetable.internal.connector.kafka.TopicRules;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.table.UsageException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A run's outputs as a start finds them, and makes those that are missing. */
final class SurveyedOutputs {
  private final RunRequest request;
  private final Cluster home;

  /** Of those that exist and of their logs, by name. */
  private final Map<String, String> ids = new TreeMap<>();

  SurveyedOutputs(RunRequest request, Cluster home) {
    this.request = request;
    this.home = home;
    findIds();
  }

  Map<String, String> ids() {
    return new TreeMap<>(ids);
  }

  /** One broker has many addresses, so only ids tell that two streams are one. */
  void requireApartFrom(SurveyedInput input) {
    // A broker that has no ids gives every topic the same one.
    request
        .spec()
        .outputs()
        .ofResults()
        .forEach((name, output) -> {
          if (output.name().equals(input.topic().name()) && input.id().equals(ids.get(name))) {
            throw new UsageException(
                "--in and --out are the same topic, so the run would read its own results");
          }
        });
  }

  void requireSameAs(Manifest stored) {
    request
        .topics()
        .forEach((name, output) ->
            Refusals.requireSameOutput(
                output.name(), stored.outputIds().getOrDefault(name, ""), ids.get(name)));
    request.apart().forEach(group -> group.requireSame(stored.outputIds(), request.identity()));
  }

  /** Also the topics that the run keeps beside them. */
  void create(int partitions, Topic ledger) {
    request.topics().values().forEach(output -> home.create(output.name(), partitions));
    RunTopics.createRejected(home, request.rejected().name(), request.home().name());
    RunTopics.createLedger(home, ledger.name(), request.home().name());
    request
        .apart()
        .forEach(group ->
            group.outputs().values().forEach(output -> output.create(group.log(), partitions)));
    findIds();
    requireDistinct();
  }

  /** Once the run is taken over: no earlier copy commits to an output that is apart after this. */
  void abortOpen() {
    request
        .apart()
        .forEach(group -> group.first().abortOpen(request.identity().transactionPrefix()));
  }

  List<Ownership.KnownTopic> atHome() {
    return request.topics().entrySet().stream()
        .map(output ->
            new Ownership.KnownTopic(
                output.getValue().topic(), Objects.requireNonNull(ids.get(output.getKey()))))
        .toList();
  }

  Map<String, TopicRules> rules() {
    Map<String, TopicRules> rules = new HashMap<>();
    request.topics().forEach((name, output) -> rules.put(name, home.rules(output.name())));
    return rules;
  }

  private void requireDistinct() {
    Map<String, String> nameOfPlace = new HashMap<>();
    request
        .spec()
        .outputs()
        .ofResults()
        .forEach((name, output) -> {
          String other = nameOfPlace.put(output.name() + "/" + ids.get(name), name);
          if (other != null) {
            throw Outputs.sharePlace(other, name, output);
          }
        });
  }

  private void findIds() {
    request
        .topics()
        .forEach((name, output) ->
            ids.compute(
                name,
                (same, before) ->
                    TopicIds.of(
                        output.missing() == MissingTopic.FAIL
                            ? home.require(output.name())
                            : home.find(output.name()))));
    request.apart().forEach(group -> ids.putAll(group.ids()));
  }
}

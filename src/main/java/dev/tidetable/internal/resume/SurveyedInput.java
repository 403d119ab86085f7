package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Backlog;
import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.SampledTypes;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicInput;
import dev.tidetable.internal.connector.kafka.TopicSurvey;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.InputColumns;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.internal.spi.Ordering;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;

/** One input as a start finds it, with the column types that the run reads it by. */
final class SurveyedInput {
  private final TopicInput asked;
  private final Cluster cluster;
  private final TopicDescription description;
  private final TopicSurvey survey;
  private final Backlog committed;
  private Map<Integer, Long> starts = Map.of();
  private SampledTypes sampled;

  SurveyedInput(TopicInput asked, Cluster cluster) {
    this.asked = asked;
    this.cluster = cluster;
    this.description = cluster.require(asked.topic().name());
    asked.requireFits(partitions());
    this.survey = new TopicSurvey(cluster, asked.topic());
    this.committed = Backlog.of(survey.ends());
    this.sampled = new SampledTypes(asked.format(), ColumnSurvey.NO_ROWS);
  }

  Topic topic() {
    return asked.topic();
  }

  String id() {
    return description.topicId().toString();
  }

  int partitions() {
    return description.partitions().size();
  }

  SampledTypes types() {
    return sampled;
  }

  void startAt(StartAt from) {
    starts = survey.starts(from, asked.format());
  }

  /**
   * Takes the stored types, under those that the user gives. Only a first start takes types from
   * the topic, so that every start prepares the steps alike.
   *
   * @param checksSteps whether the steps may have changed since those types were stored
   */
  void settleTypes(Manifest.@Nullable StoredInput stored, boolean checksSteps) {
    if (stored == null) {
      sampled = survey.typed(asked.format(), asked.request(), starts);
      return;
    }
    Schema given = asked.format().read().schema();
    Schema types = stored.columnTypes();
    ColumnSurvey first = stored.survey();
    List<String> withValues =
        types.names().stream().filter(name -> !first.unseen().contains(name)).toList();
    for (String name : given.names()) {
      types = types.with(name, given.type(name));
    }
    sampled =
        new SampledTypes(
            asked.format().withRead(asked.format().read().withSchema(types)),
            ColumnSurvey.of(first.hadRows(), first.withNoValue(), withValues, types));
    List<String> unknown = new ArrayList<>(asked.request().columns().names());
    unknown.removeAll(types.with(Timetable.KEY, ColumnType.TEXT).names());
    if (types.size() == 0 || (checksSteps && !unknown.isEmpty())) {
      // Only for its refusals. The job may have settled other types, which are in its state.
      survey.typed(sampled.format(), asked.request(), starts);
    }
  }

  InputColumns columns() {
    return new InputColumns(
        new TopicInput(topic(), sampled.format(), asked.request()).columns(),
        sampled.survey(),
        sampled.format().read().schema()::names);
  }

  Manifest.StoredInput toStore() {
    return new Manifest.StoredInput(
        asked.request().slot().name(),
        id(),
        Map.of(),
        ColumnSurvey.NO_ROWS,
        asked.request().from() instanceof StartAt.Last ? starts : Map.of());
  }

  /**
   * What the job reads. It may wait for rows that are under way, so it is asked for last.
   *
   * @param isNew whether the job has no state to go on from
   */
  InputStart forJob(Manifest run, Goal goal, boolean isNew, Consumer<String> notices) {
    TopicInput input =
        new TopicInput(topic(), sampled.format(), asked.request().withFrom(run.firstTime()));
    Map<Integer, Long> stored = run.inputs().get(input.request().slot().rank()).starts();
    Map<Integer, Long> first =
        stored.isEmpty() ? survey.starts(StartAt.BEGINNING, sampled.format()) : stored;
    Ordering ordering = input.request().ordering();
    Backlog backlog = committed;
    if (ordering.matters() && goal.goesOnLater()) {
      backlog = committed.withRowsUnderWay(cluster, input, notices);
    } else if (goal.drain() || (ordering.matters() && ordering.looksAhead())) {
      backlog = committed.withOpenTransactions(cluster, topic().name(), notices);
    } else if (goal.untilEnd()) {
      committed.reportHiddenRows(cluster, topic().name(), notices);
    }
    if (ordering.looksAhead() && isNew) {
      backlog.reportLookAhead(first, notices);
    }
    return new InputStart(input, first, backlog);
  }
}

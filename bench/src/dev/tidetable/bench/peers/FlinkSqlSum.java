package dev.tidetable.bench.peers;

import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.flink.table.api.TableEnvironment;

/** A running sum per key in Flink SQL, in time order. */
public final class FlinkSqlSum {
  private FlinkSqlSum() {}

  public static void main(String[] args) throws ExecutionException, InterruptedException {
    Job job = Job.of(args);
    TableEnvironment sql = TableEnvironment.create(FlinkSettings.of(job));
    sql.executeSql(
        """
        CREATE TABLE readings (
          k STRING, R BIGINT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
          WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
        ) WITH (%s,
          'properties.group.id' = '%s', 'properties.register.consumer.metrics' = 'false',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset')
        """
            .formatted(topic(job.in(), job.consumer()), job.out()));
    sql.executeSql(
        """
        CREATE TABLE sums (
          k STRING, `sum` BIGINT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'
        ) WITH (%s,
          'properties.register.producer.metrics' = 'false',
          'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%s')
        """
            .formatted(topic(job.out(), job.producer()), job.out()));
    sql.executeSql(
            """
            INSERT INTO sums
            SELECT k, SUM(R) OVER (PARTITION BY k ORDER BY ts ROWS UNBOUNDED PRECEDING), ts
            FROM readings
            """)
        .await();
  }

  private static String topic(String name, Map<String, String> client) {
    return "'connector' = 'kafka', 'topic' = '%s', 'key.format' = 'raw', 'key.fields' = 'k', "
            .formatted(name)
        + "'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY', "
        + client.entrySet().stream()
            .map(entry -> "'properties.%s' = '%s'".formatted(entry.getKey(), entry.getValue()))
            .collect(Collectors.joining(", "));
  }
}

package dev.tidetable.bench.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.windows.GlobalWindow;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The textbook Flink job: POJOs and {@code countWindow}, in order of arrival. With {@code --sorted}
 * after the job's arguments, a sorter first puts each key's rows in time order.
 */
public final class FlinkSum {
  private FlinkSum() {}

  public static void main(String[] args) throws Exception {
    Job job = Job.of(args);
    boolean sorted = List.of(args).contains("--sorted");
    var env = StreamExecutionEnvironment.getExecutionEnvironment(FlinkSettings.of(job));
    WatermarkStrategy<Reading> watermarks =
        sorted
            ? WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofSeconds(1))
            : WatermarkStrategy.noWatermarks();
    KeyedStream<Reading, String> readings =
        env.fromSource(source(job), watermarks, "readings").keyBy(reading -> reading.key);
    if (sorted) {
      // Still partitioned by key, so a second shuffle would be wasted.
      readings =
          DataStreamUtils.reinterpretAsKeyedStream(
              readings.process(new Sorter()), reading -> reading.key, Types.STRING);
    }
    readings.countWindow(Job.WINDOW_ROWS).process(new Summing()).sinkTo(sink(job));
    env.execute();
  }

  private static KafkaSource<Reading> source(Job job) {
    Properties settings = new Properties();
    settings.putAll(job.consumer());
    settings.put("register.consumer.metrics", "false");
    return KafkaSource.<Reading>builder()
        .setProperties(settings)
        .setTopics(job.in())
        .setGroupId(job.out())
        .setBounded(OffsetsInitializer.latest())
        .setDeserializer(new Parser())
        .build();
  }

  private static KafkaSink<Reading> sink(Job job) {
    Properties settings = new Properties();
    settings.putAll(job.producer());
    settings.put("register.producer.metrics", "false");
    String topic = job.out();
    return KafkaSink.<Reading>builder()
        .setKafkaProducerConfig(settings)
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(topic)
        .setRecordSerializer((sum, context, timestamp) ->
            new ProducerRecord<>(
                topic, null, sum.time, sum.key.getBytes(UTF_8), Json.writeSum(sum.value)))
        .build();
  }

  /** A row, in or out. */
  public static final class Reading {
    public String key = "";
    public long time;
    public long value;

    static Reading of(String key, long time, long value) {
      Reading reading = new Reading();
      reading.key = key;
      reading.time = time;
      reading.value = value;
      return reading;
    }
  }

  private static final class Parser implements KafkaRecordDeserializationSchema<Reading> {
    @Serial private static final long serialVersionUID = 1;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> event, Collector<Reading> out) {
      String key = new String(event.key(), UTF_8);
      out.collect(Reading.of(key, event.timestamp(), Json.readR(event.value())));
    }

    @Override
    public TypeInformation<Reading> getProducedType() {
      return Types.POJO(Reading.class);
    }
  }

  private static final class Sorter extends KeyedProcessFunction<String, Reading, Reading> {
    @Serial private static final long serialVersionUID = 1;
    private transient MapState<Long, List<Reading>> waiting;

    @Override
    public void open(OpenContext context) {
      TypeInformation<List<Reading>> readings = Types.LIST(Types.POJO(Reading.class));
      waiting =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("waiting", Types.LONG, readings));
    }

    @Override
    public void processElement(Reading reading, Context context, Collector<Reading> out)
        throws Exception {
      List<Reading> atThatTime = waiting.get(reading.time);
      if (atThatTime == null) {
        atThatTime = new ArrayList<>(1);
        context.timerService().registerEventTimeTimer(reading.time);
      }
      atThatTime.add(reading);
      waiting.put(reading.time, atThatTime);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Reading> out)
        throws Exception {
      waiting.get(time).forEach(out::collect);
      waiting.remove(time);
    }
  }

  private static final class Summing
      extends ProcessWindowFunction<Reading, Reading, String, GlobalWindow> {
    @Serial private static final long serialVersionUID = 1;
    private transient ValueState<Long> total;

    @Override
    public void open(OpenContext context) {
      total = getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.LONG));
    }

    @Override
    public void process(String key, Context context, Iterable<Reading> rows, Collector<Reading> out)
        throws Exception {
      Long before = total.value();
      long sum = before == null ? 0 : before;
      for (Reading row : rows) {
        sum += row.value;
        out.collect(Reading.of(key, row.time, sum));
      }
      total.update(sum);
    }
  }
}

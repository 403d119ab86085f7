package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import java.io.IOException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * An exactly-once KafkaSink that takes whole tables. It restores nothing: the {@link
 * OutboxOperator} before it sends again whatever was not committed.
 */
public final class TopicSink
    implements TwoPhaseCommittingStatefulSink<Outgoing, KafkaWriterState, KafkaCommittable> {
  private static final long serialVersionUID = 1;

  /** Lets the fault run show that its check can fail. */
  private static final String GUARANTEE_OFF = "tidetable.faultRun.guaranteeOff";

  private final SinkSpec spec;

  private final TwoPhaseCommittingStatefulSink<
          ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable>
      kafka;

  public TopicSink(SinkSpec spec) {
    this.spec = spec;

    this.kafka =
        KafkaSink.<ProducerRecord<byte[], byte[]>>builder()
            .setKafkaProducerConfig(
                Clients.producerProperties(
                    spec.owner().home(), spec.maxMessageBytes(), spec.transactionTimeout()))
            .setProperty("register.producer.metrics", "false")
            .setDeliveryGuarantee(
                Boolean.getBoolean(GUARANTEE_OFF)
                    ? DeliveryGuarantee.AT_LEAST_ONCE
                    : DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(spec.owner().transactionPrefix())
            // The other strategy leaves one transactional id on the broker for every checkpoint.
            .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
            .setRecordSerializer(new AsTheyAre(spec.topics()))
            .build();
  }

  @Override
  public PrecommittingStatefulSinkWriter<Outgoing, KafkaWriterState, KafkaCommittable> createWriter(
      WriterInitContext context) throws IOException {
    var writer = kafka.createWriter(context);
    closeAdminClient(writer);
    return new TopicSinkWriter(spec, writer);
  }

  /**
   * The connector makes one to find old transactions, and never closes it. Its thread and sockets
   * would pile up with every restart, and hold up the JVM's exit.
   */
  private static void closeAdminClient(Object writer) {
    try {
      for (Field field : writer.getClass().getDeclaredFields()) {
        if (Admin.class.isAssignableFrom(field.getType())) {
          field.setAccessible(true);
          if (field.get(writer) instanceof Admin admin) {
            admin.close(Duration.ZERO);
            field.set(writer, null);
          }
        }
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("the Kafka connector's writer cannot be looked into", e);
    }
  }

  @Override
  public PrecommittingStatefulSinkWriter<Outgoing, KafkaWriterState, KafkaCommittable>
      restoreWriter(WriterInitContext context, Collection<KafkaWriterState> none)
          throws IOException {
    return createWriter(context);
  }

  @Override
  public Committer<KafkaCommittable> createCommitter(CommitterInitContext context)
      throws IOException {
    return new StrictCommitter(kafka.createCommitter(context), spec.owner());
  }

  @Override
  public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
    return kafka.getCommittableSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
    return kafka.getWriterStateSerializer();
  }

  /**
   * Passes records on, and names the topics on which the connector looks for transactions to abort.
   */
  private static final class AsTheyAre
      implements KafkaRecordSerializationSchema<ProducerRecord<byte[], byte[]>>,
          KafkaDatasetFacetProvider {
    private static final long serialVersionUID = 1;

    private final String[] topics;

    AsTheyAre(String... topics) {
      this.topics = topics;
    }

    @Override
    public ProducerRecord<byte[], byte[]> serialize(
        ProducerRecord<byte[], byte[]> record, KafkaSinkContext context, Long timestamp) {
      return record;
    }

    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
      return Optional.of(
          new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(List.of(topics))));
    }
  }
}

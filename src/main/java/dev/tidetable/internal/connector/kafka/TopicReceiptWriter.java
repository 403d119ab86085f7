package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.PassingFailure;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.internal.spi.ReceiptWriter;
import dev.tidetable.table.TidetableException;

/** A run's writes to topics that are not on the cluster of its ledger. */
final class TopicReceiptWriter extends TopicWriter implements ReceiptWriter {
  private final SharedProducer shared;
  private final String receiptTopic;

  TopicReceiptWriter(KafkaEndpoint output, SharedProducer shared, String receiptTopic) {
    super(output, shared);
    this.shared = shared;
    this.receiptTopic = receiptTopic;
  }

  @Override
  public void open() {
    shared.get();
  }

  @Override
  public void commit(Receipt receipt, Runnable check) {
    TopicProducer producer = shared.get();
    producer.send(ReceiptTopic.recordOf(receipt, receiptTopic));
    producer.flush();
    check.run();
    try {
      producer.commit();
    } catch (TidetableException e) {
      throw new PassingFailure("the transaction was not confirmed", e);
    }
  }
}

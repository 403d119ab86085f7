package dev.tidetable.options;

/** One of Kafka's own serializers, for the keys or values of a topic that does not hold JSON. */
public enum KafkaType {
  /** Four bytes, read as a column of whole numbers. */
  INT,
  /** Eight bytes, read as a column of whole numbers. */
  LONG,
  /** Eight bytes, read as a column of doubles. */
  DOUBLE,
  /** UTF-8, read as a column of text. */
  STRING,
  /** A number written as text, such as {@code 20.5}, read as a column of doubles. */
  NUMBER
}

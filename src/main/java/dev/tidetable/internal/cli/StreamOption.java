package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.file.FileConnector;
import dev.tidetable.internal.connector.kafka.KafkaConnector;
import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.json.SchemaJson;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.StreamSettings;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import picocli.CommandLine.TypeConversionException;

/** The options that describe a stream, and what each sets. A connector says which it takes. */
enum StreamOption {
  TIME("--time", "an input"),
  TIME_FORMAT("--time-format", "an input"),
  ZONE("--zone", "an input, or a file that is written"),
  REPEATED_HOUR("--repeated-hour", "an input"),
  SCHEMA("--schema", "an input"),
  ENCODING("--encoding", "an input"),
  DELIMITER("--delimiter", "a CSV file that is read"),
  DECIMAL("--decimal", "a CSV file that is read"),
  KAFKA_CONFIG("--kafka-config", "a topic"),
  KEY_TYPE("--key-type", "a topic of rows"),
  VALUE_TYPE("--value-type", "a topic of rows"),
  FORMAT("--format", "a file that is written, or the terminal; a topic gets JSON"),
  OUT_TIME("--out-time", "an output topic"),
  OUT_VALUE_TYPE("--out-value-type", "an output topic"),
  MISSING_TOPIC("--missing-topic", "an output topic"),
  PARTITIONS("--partitions", "an output topic"),
  NO_TRANSACTION("--no-transaction", "an output topic");

  final String flag;

  /** It completes "--option is for". */
  final String purpose;

  StreamOption(String flag, String purpose) {
    this.flag = flag;
    this.purpose = purpose;
  }

  /**
   * What a value does to a stream's settings. A file that it names is read once, as it may be a
   * pipe.
   */
  UnaryOperator<StreamSettings> parse(String text) {
    try {
      return switch (this) {
        case TIME -> reading(ReadOptions::withTime, text);
        case TIME_FORMAT -> reading(ReadOptions::withTimeFormat, text);
        case ZONE -> reading(ReadOptions::withZone, Converters.zone(text));
        case REPEATED_HOUR ->
            reading(ReadOptions::withRepeatedHour, Converters.choice(RepeatedHour.class, text));
        case SCHEMA -> reading(ReadOptions::withSchema, schema(text));
        case ENCODING -> reading(ReadOptions::withEncoding, text);
        case DELIMITER -> reading(ReadOptions::withDelimiter, delimiter(text));
        case DECIMAL -> reading(ReadOptions::withDecimal, character(text, "; give . or ,"));
        case KAFKA_CONFIG -> properties(KafkaOptions.read(text));
        case KEY_TYPE -> setting(KafkaConnector.KEY_TYPE, Converters.choice(KafkaType.class, text));
        case VALUE_TYPE, OUT_VALUE_TYPE ->
            setting(KafkaConnector.VALUE_TYPE, Converters.choice(KafkaType.class, text));
        case FORMAT -> setting(FileConnector.FORMAT, FileFormats.named(text).name());
        case OUT_TIME -> setting(KafkaConnector.OUT_TIME, text);
        case MISSING_TOPIC ->
            setting(KafkaConnector.MISSING_TOPIC, Converters.choice(MissingTopic.class, text));
        case PARTITIONS -> setting(KafkaConnector.PARTITIONS, Converters.small(text));
        case NO_TRANSACTION -> setting(KafkaConnector.NO_TRANSACTION, Boolean.valueOf(text));
      };
    } catch (TypeConversionException e) {
      throw new UsageException(flag + " " + e.getMessage());
    }
  }

  private static <T> UnaryOperator<StreamSettings> reading(
      BiFunction<ReadOptions, T, ReadOptions> with, T value) {
    return settings -> settings.withRead(with.apply(settings.read(), value));
  }

  private static <T> UnaryOperator<StreamSettings> setting(Option<T> option, T value) {
    return settings -> settings.with(option, value);
  }

  private static UnaryOperator<StreamSettings> properties(Map<String, String> properties) {
    return settings -> settings.withProperties(properties);
  }

  private static char delimiter(String text) {
    return Set.of("tab", "\\t").contains(text) ? '\t' : character(text, ", or 'tab'");
  }

  private static char character(String text, String advice) {
    if (text.length() != 1) {
      throw new TypeConversionException("\"" + text + "\" is not one character" + advice);
    }
    return text.charAt(0);
  }

  private static Schema schema(String file) {
    try {
      return SchemaJson.parse(Files.readString(Path.of(file)));
    } catch (IOException e) {
      throw new TidetableException("--schema: cannot read " + file + ": " + IoErrors.reason(e), e);
    }
  }
}

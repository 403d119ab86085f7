package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.Connectors;
import dev.tidetable.internal.connector.file.FileConnector;
import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.csv.CsvFormat;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.spi.Connector;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.spi.StreamSettings;
import java.io.File;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of a command's streams, under the name by which an option can be given for it alone. */
record CommandStream(Role role, String name, String location, Connector connector) {
  /** What the command does with it. */
  enum Role {
    INPUT,
    OUTPUT,
    REJECTED
  }

  static CommandStream input(@Nullable String name, String location) {
    Connector connector = Connectors.of(location);
    String usual = connector.source(location, StreamSettings.NONE).inputName();
    return new CommandStream(Role.INPUT, name == null ? usual : name, location, connector);
  }

  static CommandStream output(String name, String location) {
    Role role = name.equals(Outputs.REJECTED) ? Role.REJECTED : Role.OUTPUT;
    return new CommandStream(role, name, location, Connectors.of(location));
  }

  /** Whether the option does something for this kind of stream. */
  boolean takes(String flag) {
    return switch (role) {
      case INPUT -> connector.readsWith(flag);
      case OUTPUT -> connector.writesWith(flag);
      // Rejected events keep the bytes that they came with.
      case REJECTED ->
          connector.writesWith(flag)
              && Set.of("--zone", "--format", "--kafka-config", "-X").contains(flag);
    };
  }

  boolean isStandard() {
    return location.equals(FileEndpoint.STANDARD);
  }

  /** Standard input and output are files too. */
  boolean isFile() {
    return connector instanceof FileConnector;
  }

  boolean isPipe() {
    File file = new File(location);
    return isStandard() || (file.exists() && !file.isFile());
  }

  /** Whether its name shows a format that has no delimiter or decimal mark. */
  boolean isOtherThanCsv() {
    FileFormat format = FileFormats.ofFileName(location);
    return format != null && !(format instanceof CsvFormat);
  }
}

package dev.tidetable.stream;

import dev.tidetable.internal.connector.Connectors;
import dev.tidetable.internal.spi.Connector;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.spi.StreamSettings;
import dev.tidetable.options.ReadOptions;
import java.time.Duration;
import java.util.Map;

/** A stream of whichever kind its location names. */
final class ConnectorStream extends BaseStream<ConnectorStream> implements StreamSettings.Holder {
  private final Connector connector;
  private final String location;
  private StreamSettings settings;

  ConnectorStream(String location, Map<?, ?> properties) {
    this.connector = Connectors.of(location);
    this.location = location;
    this.settings = StreamSettings.NONE.withProperties(properties);
    // A mistake in the location shows now, and not at the first use.
    connector.sink(location, settings);
  }

  @Override
  public void settings(StreamSettings newSettings) {
    settings = newSettings;
  }

  @Override
  Source source() {
    return connector.source(location, settings);
  }

  @Override
  Sink sink() {
    return connector.sink(location, settings);
  }

  @Override
  ConnectorStream self() {
    return this;
  }

  @Override
  void configure(ReadOptions options) {
    settings = settings.withRead(options);
  }

  @Override
  Duration timeout() {
    return source().waitsForRows() ? USUAL_TIMEOUT : Duration.ZERO;
  }
}

package dev.tidetable.internal.format.table;

import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.spi.SinkWriter;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;

/** Aligned columns, which are written and never read. */
public record TableFormat() implements FileFormat.Writable {
  @Override
  public String name() {
    return "table";
  }

  @Override
  public List<String> extensions() {
    return List.of();
  }

  @Override
  public SinkWriter writer(OutputStream out, ZoneId zone, Destination to) {
    return new AlignedOutput(out, zone);
  }
}

package dev.tidetable.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Java listings of a page of the manual. */
public final class DocumentedJava {
  private static final Pattern LISTING =
      Pattern.compile("(?s)```java\n(.*?)```\\s*(?:```text\n(.*?)```)?");
  private static final Pattern TYPE = Pattern.compile("(?m)^(?:public )?(?:class|record) (\\w+)");

  /** For listings that leave out their imports. */
  private static final String IMPORTS =
      """
      import dev.tidetable.builtin.*;
      import dev.tidetable.flink.*;
      import dev.tidetable.function.*;
      import dev.tidetable.options.*;
      import dev.tidetable.processor.*;
      import dev.tidetable.stream.*;
      import dev.tidetable.table.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.stream.*;
      import org.apache.flink.api.common.eventtime.*;
      import org.apache.flink.streaming.api.datastream.*;
      import org.apache.flink.streaming.api.environment.*;
      """;

  private DocumentedJava() {}

  /** One class, and what the text block after it says that it prints. */
  public record Listing(String name, String code, String output) {
    /** Writes it as a source file that uses the tests' broker. */
    public Path saveIn(Path dir) {
      String source =
          (code.startsWith("import ") ? "" : IMPORTS)
              + code.replace("localhost:9092", TestBroker.shared().bootstrap());
      return Await.result(
          () -> Files.writeString(Files.createDirectories(dir).resolve(name + ".java"), source));
    }
  }

  public static List<Listing> of(Path page) {
    return LISTING
        .matcher(Await.result(() -> Files.readString(page)))
        .results()
        .map(block -> {
          Matcher type = TYPE.matcher(block.group(1));
          assertThat(type.find()).as("%s has a listing that is no whole class", page).isTrue();
          return new Listing(
              type.group(1), block.group(1), Objects.requireNonNullElse(block.group(2), ""));
        })
        .toList();
  }
}

import dev.tidetable.processor.Pipeline;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;

/** A unit test with no broker. It is a plain program, so that it needs no test framework. */
final class AlarmTest {
  public static void main(String[] args) {
    Instant start = Instant.parse("2024-01-01T08:00:00Z");
    TestStream levels =
        TestStream.of(
            Timetable.builder()
                .every(Duration.ofSeconds(1), start)
                .doubles("rms", 1.5, 2.0, 1.5, 2.0, 0.5, 1.5)
                .build());
    TestStream alarms = TestStream.create();

    Pipeline.from(levels.rows(1)).apply(new Alarm("rms", 1.8, 1.0)).untilEnd().to(alarms);

    Timetable expected =
        Timetable.builder()
            .times(start.plusSeconds(1), start.plusSeconds(4))
            .booleans("raised", true, false)
            .build();
    Timetable actual = alarms.readTimetable().select("raised");
    if (!actual.equals(expected)) {
      throw new AssertionError("expected\n" + expected + "but got\n" + actual);
    }
    System.out.println("A level between the two thresholds changes nothing.");
  }
}

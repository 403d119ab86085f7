package dev.tidetable.internal.plan;

import dev.tidetable.function.Windows;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.table.Span;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Refuses parts of {@link Windows} that make no sense together, by the names that were given. */
final class WindowRules {
  /** Each row is worked on once for each window, or at least gives a result for each. */
  private static final int MOST_OVERLAP = 100_000;

  private final Windows windows;
  private final String dashes;

  private WindowRules(Windows windows, String dashes) {
    this.windows = windows;
    this.dashes = dashes;
  }

  static void checkOptions(Windows windows) {
    new WindowRules(windows, "--").check();
  }

  static void checkParameters(Windows windows) {
    new WindowRules(windows, "").check();
  }

  /** Whether a row can be in several windows. */
  static boolean overlap(Windows windows) {
    Windows.Step step = windows.step();
    return step != null
        && (step.time() == null
            ? !Objects.equals(step.rows(), windows.rows())
            : !step.time().equals(windows.duration()));
  }

  /** The options as the command line spells them, without those that have their default. */
  static String describe(Windows windows, ZoneId zone) {
    Duration session = windows.session();
    if (session != null) {
      return "--session " + Durations.format(session);
    }
    Span offset = windows.offset();
    String step = windows.step() == null ? "" : " --step " + windows.step();
    return windows.duration() == null
        ? "--rows " + windows.rows() + step
        : "--duration "
            + windows.duration()
            + step
            + (offset == null || offset.isZero() ? "" : " --offset " + offset)
            + (windows.closed() == Windows.Closed.RIGHT ? " --closed right" : "")
            + (windows.empty() == Windows.Empty.KEEP ? " --empty keep" : "")
            + " --zone "
            + zone.normalized();
  }

  private void check() {
    Integer rows = windows.rows();
    Span duration = windows.duration();
    Duration session = windows.session();
    if ((rows == null ? 0 : 1) + (duration == null ? 0 : 1) + (session == null ? 0 : 1) != 1) {
      throw refusal("a window is --rows, --duration or --session; give one of them");
    }
    if (duration != null) {
      checkTime(duration);
      return;
    }
    onlyByTime("--offset", windows.offset());
    onlyByTime("--closed", windows.closed());
    onlyByTime("--empty", windows.empty());
    if (rows != null) {
      checkRows(rows);
    } else if (windows.step() != null) {
      throw refusal("sessions do not overlap, so --step cannot go with --session");
    } else if (session != null && (session.isNegative() || session.toDays() > 36_500)) {
      throw refusal("--session must be from 0s to 36500d");
    }
  }

  private void checkRows(int rows) {
    Windows.Step step = windows.step();
    if (rows < 1) {
      throw refusal("--rows must be 1 or more, not " + rows);
    }
    if (step != null && step.time() != null) {
      throw refusal(
          "--step "
              + step
              + " is a time, but windows of --rows need a number of rows; or give --duration");
    }
    if (step != null && (step.rows() < 1 || step.rows() > rows)) {
      throw refusal("--step must be from 1 to the window's " + rows + " rows, not " + step);
    }
  }

  private void checkTime(Span duration) {
    if (duration.isZero()) {
      throw refusal("--duration must be from above 0s to 36500d");
    }
    Windows.Step step = windows.step();
    Span every = step == null ? duration : step.time();
    if (every == null) {
      throw refusal(
          "--step "
              + step
              + " is a number of rows, but windows of --duration need a time, such as "
              + step
              + "s");
    }
    if (step != null) {
      checkStep(every, duration);
    }
    Span offset = Objects.requireNonNullElse(windows.offset(), Span.ZERO);
    if (offset.months() > 0 && every.months() == 0) {
      throw refusal(
          "--offset " + offset + " is in months, and only moves windows that start with a month");
    }
    if (every.months() > 0 && step != null && offset.duration().compareTo(every.shortest()) >= 0) {
      throw refusal("--offset " + offset + " must be shorter than the step's " + every);
    }
    if (offset.shortest().compareTo(duration.shortest()) >= 0) {
      throw refusal("--offset " + offset + " must be shorter than the window's " + duration);
    }
  }

  private void checkStep(Span every, Span duration) {
    if (every.isZero()) {
      throw refusal("--step must be above 0s");
    }
    if (every.shortest().compareTo(duration.shortest()) > 0) {
      throw refusal(
          "--step "
              + every
              + " is longer than the window's "
              + duration
              + ", which would leave rows out");
    }
    if (every.months() > 0 && duration.months() == 0) {
      throw refusal("--step " + every + " is in months, so --duration has to be too");
    }
    if (duration.months() > 0 && every.duration().toNanos() % Duration.ofDays(1).toNanos() != 0) {
      throw refusal(
          "--step must be whole days or months for windows of " + duration + ", not " + every);
    }
    if (duration.shortest().dividedBy(every.shortest()) > MOST_OVERLAP) {
      throw refusal(
          "--step "
              + every
              + " would put each row in over 100,000 windows of "
              + duration
              + ", which is the limit");
    }
  }

  private void onlyByTime(String option, @Nullable Object given) {
    if (given != null) {
      throw refusal(option + " is only for windows of --duration");
    }
  }

  private UsageException refusal(String message) {
    return new UsageException(message.replace("--", dashes));
  }
}

package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.spi.Remarks;
import dev.tidetable.table.TidetableException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The remarks on all the files of an input. A column has to be in one of them only. */
final class FileRemarks implements Remarks {
  private final boolean oneFile;
  private final Set<String> notices = new LinkedHashSet<>();
  private final Map<String, TidetableException> complaints = new LinkedHashMap<>();
  private final Map<String, Integer> filesWithout = new HashMap<>();
  private final Map<List<String>, String> timeOptions = new HashMap<>();

  FileRemarks(int files) {
    oneFile = files == 1;
  }

  @Override
  public void notice(String message) {
    notices.add(message);
  }

  @Override
  public void lacks(String column, TidetableException complaint) {
    if (oneFile) {
      throw complaint;
    }
    complaints.putIfAbsent(column, complaint);
    filesWithout.merge(column, 1, Integer::sum);
  }

  @Override
  public void timesFound(List<String> columns, String option) {
    String earlier = timeOptions.putIfAbsent(columns, option);
    if (earlier != null && !earlier.equals(option)) {
      throw new TidetableException(
          "its times seem to be in other columns than those of the files before it; name them with "
              + earlier
              + " or "
              + option);
    }
  }

  List<String> notices() {
    return List.copyOf(notices);
  }

  /** Refuses a column that all of these many files lack. */
  void requireColumns(int files) {
    complaints.forEach((column, complaint) -> {
      if (filesWithout.getOrDefault(column, 0) == files) {
        throw new TidetableException("in all the files, " + complaint.getMessage(), complaint);
      }
    });
  }
}

package dev.beforehand.histories.storage;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The file and line of each event. Events on consecutive lines share one entry. */
public final class SourceLocations {
  private final IntArrayList firstEvents = new IntArrayList();
  private final LongArrayList firstLines = new LongArrayList();
  private final List<String> files = new ArrayList<>();
  private String lastFile = "";
  private long nextLine = -1;

  public void add(int event, String file, long line) {
    if (line != nextLine || !file.equals(lastFile)) {
      firstEvents.add(event);
      firstLines.add(line);
      files.add(file);
      lastFile = file;
    }
    nextLine = line + 1;
  }

  public String file(int event) {
    return files.get(entryOf(event));
  }

  public long line(int event) {
    int entry = entryOf(event);
    return firstLines.getLong(entry) + event - firstEvents.getInt(entry);
  }

  public boolean isOneFile() {
    return files.stream().allMatch(lastFile::equals);
  }

  private int entryOf(int event) {
    int found = Arrays.binarySearch(firstEvents.elements(), 0, firstEvents.size(), event);
    return found >= 0 ? found : -found - 2;
  }
}

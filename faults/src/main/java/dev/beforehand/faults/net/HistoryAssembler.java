package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.run.EventFactory;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.impl.step.Effect;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes one history of the processes' journals, and writes it to a file as it grows. */
final class HistoryAssembler implements AutoCloseable {
  private static final class TimedRecord {
    final long time;
    final @Nullable Event event;
    @Nullable AppliedFault fault;

    TimedRecord(long time, @Nullable Event event, @Nullable AppliedFault fault) {
      this.time = time;
      this.event = event;
      this.fault = fault;
    }
  }

  private interface WriteAction {
    void to(JsonHistoryWriter writer) throws IOException;
  }

  private final Header header;
  private final Path file;
  private final JsonHistoryWriter writer;
  private final EventFactory eventFactory;
  private final List<TimedRecord> lines = new ArrayList<>();
  private final long[] sent;
  private final @Nullable String[] described;
  private int faults;

  HistoryAssembler(Header header, int nodes, Path file) {
    this.header = header;
    this.file = file;
    this.eventFactory = new EventFactory(nodes);
    this.sent = new long[nodes];
    this.described = new String[nodes];
    try {
      this.writer = new JsonHistoryWriter(Files.newOutputStream(file));
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
    write(out -> out.header(header));
  }

  void step(int process, long time, JournalEntry.TakenStep step) {
    List<Effect> events = step.effects().stream().filter(EventFactory::isEvent).toList();
    for (int i = 0; i < events.size(); i++) {
      Effect effect = events.get(i);
      Event.Builder builder = eventFactory.event(process, effect, time).time(time);
      if (effect instanceof Effect.Send) {
        builder.message(JournalEntry.messageId(process, ++sent[process]));
      } else if (effect instanceof Effect.Receive) {
        builder.message(step.received());
      }
      String state = step.state();
      if (i == events.size() - 1 && state != null && !state.equals(described[process])) {
        described[process] = state;
        builder.extra(Event.STATE, state);
      }
      Event event = builder.build();
      lines.add(new TimedRecord(time, event, null));
      write(out -> out.event(event));
    }
  }

  /** Records a fault, and returns a way to correct the record once its end is known. */
  Consumer<AppliedFault> fault(AppliedFault fault) {
    TimedRecord line = new TimedRecord(requireNonNull(fault.time()), null, fault);
    lines.add(line);
    faults++;
    write(out -> out.fault(fault));
    return corrected -> line.fault = corrected;
  }

  int faultCount() {
    return faults;
  }

  long sentBy(int process) {
    return sent[process];
  }

  /** The history in the order of time. */
  History finish(Ending ending) {
    close();
    HistoryBuilder builder = History.builder().header(header).end(ending);
    lines.sort(Comparator.comparingLong(line -> line.time));
    for (TimedRecord line : lines) {
      if (line.event != null) {
        builder.add(line.event);
      } else {
        builder.fault(requireNonNull(line.fault));
      }
    }
    return builder.build();
  }

  /** Puts the finished history in the place of the file's first draft. */
  void save(History history) {
    try (OutputStream out = Files.newOutputStream(file)) {
      JsonHistoryWriter.write(history, out);
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }

  @Override
  public void close() {
    try {
      writer.close();
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }

  private void write(WriteAction writing) {
    try {
      writing.to(writer);
      writer.flush();
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }
}

package dev.beforehand.faults.net;

import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.run.EventFactory;
import dev.beforehand.faults.run.TimeOrderedHistory;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.impl.step.Effect;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Merges the nodes' journals into one history. It also writes each record to a file on arrival, so
 * that a run that is killed leaves its history behind.
 */
final class HistoryAssembler implements AutoCloseable {

  private interface WriteAction {
    void run() throws IOException;
  }

  private final Header header;
  private final Path file;
  private final JsonHistoryWriter writer;
  private final EventFactory eventFactory;
  private final TimeOrderedHistory records = new TimeOrderedHistory();
  private final long[] sent;

  private int faults;
  private boolean fileLost;

  HistoryAssembler(Header header, int nodes, Path file) {
    this.header = header;
    this.file = file;
    this.eventFactory = new EventFactory(nodes);
    this.sent = new long[nodes];

    try {
      this.writer = new JsonHistoryWriter(Files.newOutputStream(file));
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
    append(() -> writer.header(header));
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
      eventFactory.addState(builder, process, i == events.size() - 1 ? step.state() : null);
      Event event = builder.build();
      records.add(event);
      append(() -> writer.event(event));
    }
  }

  /** Records a fault, and returns a way to correct the record once its end is known. */
  Consumer<AppliedFault> fault(AppliedFault fault) {

    faults++;
    append(() -> writer.fault(fault));
    return records.add(fault);
  }

  int faultCount() {
    return faults;
  }

  long sentBy(int process) {
    return sent[process];
  }

  /** The history in order of time. */
  History finish(Ending ending) {
    close();
    return records.build(header, ending);
  }

  /** Replaces the file, which is in order of arrival, by the finished history. */
  void save(History history) {
    write(
        () -> {
          try (OutputStream out = Files.newOutputStream(file)) {
            JsonHistoryWriter.write(history, out);
          }
        });
  }

  @Override
  public void close() {
    write(writer::close);
  }

  private void append(WriteAction action) {
    if (fileLost) {
      return;
    }
    write(action);
    write(writer::flush);
  }

  /** A full disk costs the file, and not the run with its verdict. */
  private void write(WriteAction action) {
    try {
      action.run();
    } catch (IOException e) {
      if (file.toFile().delete()) {
        System.err.println("beforehand: cannot write " + file + ": " + e.getMessage());
      }
      fileLost = true;
    }
  }
}

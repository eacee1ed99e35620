package dev.beforehand.examples.microraft;

import dev.beforehand.impl.nodes.Store;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.log.SnapshotEntry;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RestoredRaftState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * MicroRaft's store on the simulator's. A crash loses what was not flushed. Each snapshot of {@link
 * Register} is one chunk.
 */
final class SimulatedRaftStore implements RaftStore {
  private static final String ENDPOINT = "endpoint";
  private static final String MEMBERS = "members";
  private static final String TERM = "term";
  private static final String ENTRY = "entry ";
  private static final String SNAPSHOT = "snapshot ";

  private final Store disk;
  private final List<Runnable> unflushed = new ArrayList<>();

  SimulatedRaftStore(Store disk) {
    this.disk = disk;
  }

  /** What an earlier node of this process left, if there was one. */
  Optional<RestoredRaftState> restore() {
    SnapshotEntry snapshot =
        indices(SNAPSHOT)
            .max(Long::compare)
            .flatMap(index -> disk.get(SNAPSHOT + index, SnapshotChunk.class))
            .map(SimulatedRaftStore::entryOf)
            .orElse(null);
    List<LogEntry> log =
        indices(ENTRY)
            .filter(index -> snapshot == null || index > snapshot.getIndex())
            .map(index -> disk.get(ENTRY + index, LogEntry.class).orElseThrow())
            .toList();
    return disk.get(TERM, RaftTermPersistentState.class)
        .map(
            term ->
                new RestoredRaftState(
                    disk.get(ENDPOINT, RaftEndpointPersistentState.class).orElseThrow(),
                    disk.get(MEMBERS, RaftGroupMembersView.class).orElseThrow(),
                    term,
                    snapshot,
                    log));
  }

  private static SnapshotEntry entryOf(SnapshotChunk chunk) {
    return new DefaultRaftModelFactory()
        .createSnapshotEntryBuilder()
        .setIndex(chunk.getIndex())
        .setTerm(chunk.getTerm())
        .setGroupMembersView(chunk.getGroupMembersView())
        .setSnapshotChunks(List.of(chunk))
        .build();
  }

  @Override
  public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState endpoint) {
    disk.put(ENDPOINT, endpoint);
  }

  @Override
  public void persistAndFlushInitialGroupMembers(RaftGroupMembersView members) {
    disk.put(MEMBERS, members);
  }

  @Override
  public void persistAndFlushTerm(RaftTermPersistentState term) {
    disk.put(TERM, term);
  }

  @Override
  public void persistLogEntries(List<LogEntry> entries) {
    entries.forEach(entry -> unflushed.add(() -> disk.put(ENTRY + entry.getIndex(), entry)));
  }

  @Override
  public void persistSnapshotChunk(SnapshotChunk chunk) {
    unflushed.add(() -> disk.put(SNAPSHOT + chunk.getIndex(), chunk));
  }

  @Override
  public void truncateLogEntriesFrom(long first) {
    remove(ENTRY, index -> index >= first);
  }

  @Override
  public void truncateLogEntriesUntil(long last) {
    remove(ENTRY, index -> index <= last);
    remove(SNAPSHOT, index -> index < last);
  }

  @Override
  public void deleteSnapshotChunks(long snapshotIndex, int chunkCount) {
    remove(SNAPSHOT, index -> index == snapshotIndex);
  }

  @Override
  public void flush() {
    unflushed.forEach(Runnable::run);
    unflushed.clear();
  }

  private void remove(String kind, LongPredicate which) {
    unflushed.add(
        () -> indices(kind).filter(which::test).forEach(index -> disk.remove(kind + index)));
  }

  private Stream<Long> indices(String kind) {
    return disk.keys().stream()
        .filter(key -> key.startsWith(kind))
        .map(key -> Long.valueOf(key.substring(kind.length())))
        .sorted();
  }
}

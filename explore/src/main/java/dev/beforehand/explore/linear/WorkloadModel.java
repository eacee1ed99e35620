package dev.beforehand.explore.linear;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Traits;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/** Finds the model for a workload, which a search needs before it has any history. */
public final class WorkloadModel {
  private static final int MAX_CLIENT_STATES = 500;

  private WorkloadModel() {}

  /** The property's own model, or else the one that the names of the workload's calls suggest. */
  public static Model<?, ?> of(Linearizable property, Traits traits, int processes) {
    HistoryBuilder sample = History.builder();
    for (String name : operations(traits, processes)) {
      sample.add(Event.of(name, EventType.INVOKE).f(name).build());
    }
    return property.modelFor(new Analysis(sample.build()));
  }

  /** The names of the calls that the clients can come to in their first few. */
  private static Set<String> operations(Traits traits, int processes) {
    Set<String> names = new LinkedHashSet<>();
    Queue<Client> clients = new ArrayDeque<>();
    for (int process = 0; process < processes; process++) {
      clients.add(traits.newClient(process, processes));
    }
    for (int i = 0; i < MAX_CLIENT_STATES && !clients.isEmpty(); i++) {
      Client client = clients.remove();
      for (Invocation call : client.next()) {
        names.add(call.name());
        for (EventType outcome : List.of(EventType.OK, EventType.INFO)) {
          try {
            clients.add(client.call(0, call).complete(traits.workload(), outcome, null));
          } catch (RuntimeException e) {
            // The workload expects a real result here. The other outcome still leads on.
          }
        }
      }
    }
    return names;
  }
}

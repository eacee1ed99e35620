package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JepsenClients;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds keys, values and owners that a recorder seems to have written somewhere else than in their
 * field.
 */
final class MisplacedFields {
  private static final Pattern KEY_FIELD =
      Pattern.compile(
          "(?i)(lock|mutex|resource|res|register|reg|object|obj|key|var(iable)?|table|row|file|item|entity|account|cell)[_-]?(name|id|key|path)?|path|k");
  private static final Pattern VALUE_FIELD =
      Pattern.compile("(?i)v|val|args?|input|output|result|ret|return(ed)?|response|data");
  private static final Pattern OWNER_FIELD =
      Pattern.compile("(?i)(owner|holder|client|session)[_-]?(id|name)?");
  private static final Pattern THREAD_FIELD =
      Pattern.compile("(?i)(thread|goroutine|task|fiber)[_-]?(id|name)?|tid");
  private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4,12}){4}");

  /** A field as a message names it, and the history with that field in its proper place. */
  record Moved(String field, History history) {}

  private MisplacedFields() {}

  /** The history keyed by what seems to name the lock or register, where no operation has a key. */
  static Optional<Moved> keys(Analysis analysis) {
    if (analysis.operations().stream().anyMatch(call -> call.key() != null)) {
      return Optional.empty();
    }
    History history = analysis.history();
    // In exported EDN, :name is the name of the process.
    Optional<String> field =
        analysis.operations().stream()
            .flatMap(call -> fieldNames(history, call.invoke()))
            .distinct()
            .filter(
                name ->
                    KEY_FIELD.matcher(name).matches()
                        || (name.equalsIgnoreCase("name") && !history.isFromJepsen()))
            .findFirst();
    if (field.isPresent()) {
      return Optional.of(
          new Moved(field.get(), keyedBy(history, event -> field(event, field.get()))));
    }
    return valuesNameLocks(analysis)
        ? Optional.of(
            new Moved(
                "value",
                keyedBy(history, event -> event.value() instanceof String name ? name : null)))
        : Optional.empty();
  }

  /** The history with values from another field, where a write or an answered read has none. */
  static Optional<Moved> values(Analysis analysis) {
    History history = analysis.history();
    return analysis.operations().stream()
        .filter(Operation::isOk)
        .filter(call -> history.value(call.invoke()) == null && history.value(call.end()) == null)
        .flatMap(call -> Stream.of(call.invoke(), call.end()))
        .flatMap(event -> valueField(history.extra(event)).stream())
        .findFirst()
        .map(field -> new Moved(field, history.rewritten(id -> withValue(history.event(id)))));
  }

  /** The history with the lock's owners as its processes, where a field of each call names one. */
  static Optional<Moved> owners(Analysis analysis) {
    History history = analysis.history();
    List<Operation> calls = analysis.operations();
    if (calls.isEmpty() || history.hasMessages()) {
      return Optional.empty();
    }
    for (String field : history.extra(calls.get(0).invoke()).keySet()) {
      boolean thread = THREAD_FIELD.matcher(field).matches();
      if (!thread && !OWNER_FIELD.matcher(field).matches()) {
        continue;
      }
      Function<Operation, @Nullable Object> owner = call -> history.extra(call.invoke()).get(field);
      if (calls.stream().map(owner).allMatch(Objects::nonNull)
          && calls.stream().map(owner).distinct().limit(2).count() > 1) {
        Function<Operation, String> name =
            call -> (thread ? history.processName(call.invoke()) : "") + "/" + owner.apply(call);
        return Optional.of(new Moved(field, byOwner(analysis, name)));
      }
    }
    return Optional.empty();
  }

  /** A crash of a process becomes one of each owner whose latest call was made there. */
  private static History byOwner(Analysis analysis, Function<Operation, String> ownerOf) {
    History history = analysis.history();
    Map<Integer, String> owners = new HashMap<>();
    for (Operation call : analysis.operations()) {
      owners.put(call.invoke(), ownerOf.apply(call));
      owners.put(call.end(), ownerOf.apply(call));
    }
    // Indexes must not repeat, so they are spread out to make room for the copies of a crash.
    long room = owners.size();
    long[] indexes =
        history.events().stream()
            .map(Event::index)
            .filter(Objects::nonNull)
            .mapToLong(Long::longValue)
            .sorted()
            .toArray();
    Map<String, String> hosts = new HashMap<>();
    Map<String, Set<String>> callers = new HashMap<>();
    return history.replacing(
        id -> {
          Event event = history.event(id);
          Set<String> here = callers.computeIfAbsent(event.process(), any -> new TreeSet<>());
          List<String> names = List.of(owners.getOrDefault(id, event.process()));
          if (event.type() == EventType.INVOKE) {
            here.addAll(names);
            hosts.put(names.get(0), event.process());
          } else if (event.type().isCrashOrRestart()) {
            names = here.stream().filter(name -> event.process().equals(hosts.get(name))).toList();
            here.clear();
          }
          Long index = event.index();
          List<Event> copies = new ArrayList<>();
          for (String name : names) {
            Long spread =
                index == null ? null : Arrays.binarySearch(indexes, index) * room + copies.size();
            copies.add(event.copy(name, event.type()).index(spread).build());
          }
          return copies;
        });
  }

  private static Optional<String> valueField(Map<String, @Nullable Object> fields) {
    return fields.keySet().stream()
        .filter(name -> VALUE_FIELD.matcher(name).matches() && fields.get(name) != null)
        .findFirst();
  }

  private static Event withValue(Event event) {
    return valueField(event.extra())
        .filter(field -> event.value() == null)
        .map(
            field ->
                event.copy(event.process(), event.type()).value(event.extra().get(field)).build())
        .orElse(event);
  }

  private static Stream<String> fieldNames(History history, int event) {
    List<String> names = new ArrayList<>(history.extra(event).keySet());
    if (history.value(event) instanceof Map<?, ?> fields) {
      fields.keySet().forEach(name -> names.add(String.valueOf(name)));
    }
    return names.stream();
  }

  private static @Nullable Object field(Event event, String name) {
    return event.value() instanceof Map<?, ?> fields && fields.containsKey(name)
        ? fields.get(name)
        : event.extra().get(name);
  }

  /** Whether each call is of a lock and has a text, which is no id of its owner or of the call. */
  private static boolean valuesNameLocks(Analysis analysis) {
    History history = analysis.history();
    Set<String> acquired = new HashSet<>();
    for (Operation call : analysis.operations()) {
      if (!(history.value(call.invoke()) instanceof String name)
          || name.equals(history.processName(call.invoke()))
          || UUID.matcher(name).matches()
          || (call.isOk() && JepsenClients.client(history, call.end()) != null)) {
        return false;
      }
      if (call.f().equals(Event.ACQUIRE)) {
        acquired.add(name);
      } else if (!call.f().equals(Event.RELEASE) || !acquired.contains(name)) {
        return false;
      }
    }
    return acquired.size() > 1;
  }

  private static History keyedBy(History history, Function<Event, @Nullable Object> keyOf) {
    return history.rewritten(
        id -> {
          Event event = history.event(id);
          Object key = keyOf.apply(event);
          return event
              .copy(event.process(), event.type())
              .key(key == null ? null : PlainValues.text(key))
              .build();
        });
  }
}

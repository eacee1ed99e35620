package dev.beforehand.histories;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that one process did: it sent or received a message, called or completed an operation,
 * crashed or restarted. The components are the fields of the history format.
 *
 * @param f the operation or the kind of message
 * @param message the id that ties a send to its receipts
 * @param to for a send, the processes that it was addressed to, where the recorder says so
 * @param value an immutable object, which is written as {@link
 *     dev.beforehand.histories.util.PlainValues#plain} renders it
 * @param key the lock or register that the operation is about
 * @param time nanoseconds on one clock that all processes share
 * @param index the event's place in real-time order
 * @param token on a granted acquire, its fencing token
 * @param lease on a granted acquire or a renewal, its length in nanoseconds
 * @param extra the other fields: a {@link LockMode}, and those that Beforehand only displays
 */
public record Event(
    String process,
    EventType type,
    @Nullable String f,
    @Nullable String message,
    List<String> to,
    @Nullable Object value,
    @Nullable String key,
    @Nullable Stamp clock,
    @Nullable Long time,
    @Nullable Long index,
    @Nullable Long token,
    @Nullable Long lease,
    Map<String, @Nullable Object> extra) {

  // A token that is no number is an extra field too.
  private static final Pattern EXTRAS =
      Pattern.compile(
          "(?i)(_?token|mode|state|logged|final\\??|attempt|renewed|implied|generator|stampTime|physical|folded|compared)(\\..*)?");

  /** The operation that asks for a lock. */
  public static final String ACQUIRE = "acquire";

  /** The operation that gives a lock up. */
  public static final String RELEASE = "release";

  /** The operation that extends a lease. Its ok has the new lease, counted from the call. */
  public static final String RENEW = "renew";

  /** The value of a granted acquire whose hold ends with its client's connection. */
  public static final String SESSION = "session";

  /** The local event of a client whose attempt to acquire was refused, and that goes on waiting. */
  public static final String REFUSED = "refused";

  /** The extra field with the time at which the attempt that was granted or refused was called. */
  public static final String ATTEMPT = "attempt";

  /** The local event of a client whose driver sent something. Its value says what, as a clause. */
  public static final String TRAFFIC = "traffic";

  /** The operation that reads the resource which a lock guards. */
  public static final String READ = "read";

  /** The operation that writes the resource which a lock guards. */
  public static final String WRITE = "write";

  /** The extra field that says why an operation did not end in ok. */
  public static final String ERROR = "error";

  /** The operation that asks a global clock for a stamp, which is the value of its ok. */
  public static final String STAMP = "stamp";

  /** The kind of message that applications exchange beside the protocol under test. */
  public static final String APPLICATION = "APP";

  /** The extra field that describes the state of the process after the event. */
  public static final String STATE = "state";

  /** The extra field that lists the lines that a node logged in the step that the event begins. */
  public static final String LOGGED = "logged";

  /** The extra field that is true on a call made at the end, after all faults have healed. */
  public static final String FINAL = "final";

  /** The extra field of a call that names the node which its client is connected to. */
  public static final String NODE = "node";

  /** The extra field that is true on an event which a log implies, but has no line for. */
  public static final String IMPLIED = "implied";

  /** The extra field of a span's start that has the id of its trace. */
  public static final String TRACE = "trace";

  /** The extra field of a span's start that has its length in nanoseconds. */
  public static final String DURATION = "durationNanos";

  /** The field of a grant that says that the driver renews its lease by itself. */
  public static final String RENEWED = "renewed";

  /** The local event at which a process becomes a candidate in a leader election. */
  public static final String STAND = "stand";

  /** The local event at which it begins to lead. */
  public static final String ELECTED = "elected";

  /** The local event at which it stops leading, and stays a candidate. */
  public static final String STEP_DOWN = "step-down";

  /** The local event at which it stops being a candidate, and any leader. */
  public static final String WITHDRAW = "withdraw";

  /** A call that has no model, and is compared with the same call under no fault. */
  public static final String OPERATION = "operation";

  /** The key on which that call is made under no fault. */
  public static final String REFERENCE = "reference";

  /** The key on which it is made under a fault. */
  public static final String TARGET = "target";

  /** Whether the history format gives a meaning to the extra field at this path. */
  public static boolean isExtraOfFormat(String path) {
    return EXTRAS.matcher(path).matches();
  }

  /** Whether the history format gives a meaning to an operation of this name, or it has none. */
  public static boolean isOfFormat(@Nullable String f) {
    return f == null
        || Stream.of(ACQUIRE, RELEASE, RENEW, READ, WRITE, STAMP).anyMatch(f::equalsIgnoreCase);
  }

  public static Builder of(String process, EventType type) {
    return new Builder(process, type);
  }

  /** A builder that starts as this event. */
  public Builder copy() {
    return copy(process, type);
  }

  /** A builder of an event that this one implies, at the same time and index. */
  public Builder implies(String process, EventType type) {
    Builder implied = of(process, type).time(time).index(index);
    implied.extra = Map.of(IMPLIED, true);
    return implied;
  }

  /** A builder that starts as this event, but of this process and type. */
  public Builder copy(String process, EventType type) {
    Builder copy =
        of(process, type)
            .f(f)
            .message(message)
            .to(to)
            .value(value)
            .key(key)
            .clock(clock)
            .time(time)
            .index(index)
            .token(token)
            .lease(lease);
    copy.extra = extra;
    return copy;
  }

  /** Collects the optional fields of an event. */
  public static final class Builder {
    private final String process;
    private final EventType type;
    private @Nullable String f;
    private @Nullable String message;
    private List<String> to = List.of();
    private @Nullable Object value;
    private @Nullable String key;
    private @Nullable Stamp clock;
    private @Nullable Long time;
    private @Nullable Long index;
    private @Nullable Long token;
    private @Nullable Long lease;
    private Map<String, @Nullable Object> extra = Map.of();

    private Builder(String process, EventType type) {
      this.process = process;
      this.type = type;
    }

    public Builder f(@Nullable String f) {
      this.f = f;
      return this;
    }

    public Builder message(@Nullable String message) {
      this.message = message;
      return this;
    }

    public Builder to(List<String> to) {
      this.to = List.copyOf(to);
      return this;
    }

    public Builder value(@Nullable Object value) {
      this.value = value;
      return this;
    }

    public Builder key(@Nullable String key) {
      this.key = key;
      return this;
    }

    public Builder clock(@Nullable Stamp clock) {
      this.clock = clock;
      return this;
    }

    public Builder time(@Nullable Long time) {
      this.time = time;
      return this;
    }

    public Builder index(@Nullable Long index) {
      this.index = index;
      return this;
    }

    public Builder token(@Nullable Long token) {
      this.token = token;
      return this;
    }

    public Builder lease(@Nullable Long lease) {
      this.lease = lease;
      return this;
    }

    /** For a call of acquire or release on a read-write lock, its mode. */
    public Builder mode(@Nullable LockMode mode) {
      return mode == null ? this : extra(LockMode.FIELD, mode.toString());
    }

    public Builder extra(String name, @Nullable Object field) {
      extra = new LinkedHashMap<>(extra);
      extra.put(name, field);
      return this;
    }

    public Event build() {
      return new Event(
          process, type, f, message, to, value, key, clock, time, index, token, lease, extra);
    }
  }
}

package dev.beforehand.workloads.set;

import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a workload whose clients add elements and read them all.
 *
 * @param add the name of the operation that adds one
 * @param elementField where its request has the element
 * @param listField where the answer to a read has all of them
 */
public record ElementWire(String add, String elementField, String listField, boolean usesTopology)
    implements Wire {

  @Override
  public Map<String, @Nullable Object> request(Invocation call) {
    Map<String, @Nullable Object> body = new LinkedHashMap<>();
    if (call.name().equals(add)) {
      body.put(elementField, call.argument());
    }
    return body;
  }

  /** Go writes an empty list as null, which Maelstrom takes. */
  @Override
  public Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
    if (call.name().equals(add)) {
      return Completion.ok(null);
    }
    if (answer.getOrDefault(listField, "") == null) {
      return Completion.ok(List.of());
    }
    if (answer.get(listField) instanceof List<?> elements) {
      return Completion.ok(elements.stream().map(Wire::whole).toList());
    }
    throw new IllegalArgumentException("gave no list as \"" + listField + "\"");
  }
}

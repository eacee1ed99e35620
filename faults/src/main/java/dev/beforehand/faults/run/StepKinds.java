package dev.beforehand.faults.run;

import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.Step;

/**
 * Sorts steps into kinds by what they take and do, whatever the values. A kind is a hash of names,
 * and so is the same in any JVM.
 */
public final class StepKinds {
  private StepKinds() {}

  /** The kind of a step. An effect that is repeated, as in a send to each peer, counts once. */
  public static int of(Step step) {
    int kind = 0;
    int last = 0;
    for (int i = 0; i < step.effects().size(); i++) {
      int part = of(step.effects().get(i));
      kind = part == last ? kind : 31 * kind + part;
      last = part;
    }
    return kind;
  }

  private static int of(Effect effect) {
    int name = 0;
    if (effect instanceof Effect.Send send) {
      name = ofMessage(send.message());
    } else if (effect instanceof Effect.Receive receipt) {
      name = ofMessage(receipt.message());
    } else if (effect instanceof Effect.SetTimer timer) {
      name = ofTimer(timer.name());
    } else if (effect instanceof Effect.Local local && local.timer() != null) {
      name = ofTimer(local.timer());
    } else if (effect instanceof Effect.Invoke call) {
      name = call.f().hashCode();
    }
    return 31 * effect.getClass().getName().hashCode() + name;
  }

  /** The kind of a message: its label, with any enums and booleans in it. */
  public static int ofMessage(Object message) {
    return 31 * MessageLabels.label(message).hashCode() + RecordFields.hashOfTags(message);
  }

  /** Only letters count, since many timers are numbered. */
  private static int ofTimer(String name) {
    int hash = 0;
    for (int i = 0; i < name.length(); i++) {
      hash = Character.isLetter(name.charAt(i)) ? 31 * hash + name.charAt(i) : hash;
    }
    return hash;
  }
}

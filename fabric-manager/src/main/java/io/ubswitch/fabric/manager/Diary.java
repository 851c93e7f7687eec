package io.ubswitch.fabric.manager;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** What the operator is told: each change once, and each problem once it has lasted. */
final class Diary {
    private final Consumer<Effect> effects;
    private final Set<String> told = new HashSet<>();
    private Set<String> earlier = Set.of();
    private Set<String> present = new LinkedHashSet<>();
    private String state = "";

    Diary(Consumer<Effect> effects) {
        this.effects = effects;
    }

    void note(String text) {
        effects.accept(new Effect.Log(false, text));
    }

    void setState(boolean isWarning, String text) {
        if (!text.equals(state)) {
            state = text;
            effects.accept(new Effect.Log(isWarning, text));
        }
    }

    void problem(String text) {
        present.add(text);
    }

    /**
     * A survey of a changing fabric can contradict itself, so a problem is told only if two rounds
     * in a row have it. Returns whether this round had a new one.
     */
    boolean endRound() {
        boolean hasNew = !earlier.containsAll(present);
        told.retainAll(present);
        for (String text : present) {
            if (earlier.contains(text) && told.add(text)) {
                effects.accept(new Effect.Log(true, text));
            }
        }
        earlier = present;
        present = new LinkedHashSet<>();
        return hasNew;
    }
}

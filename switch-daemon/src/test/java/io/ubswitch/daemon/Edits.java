package io.ubswitch.daemon;

import io.ubswitch.config.edit.Edit;
import java.util.List;
import java.util.Map;

/** Commits that tests make. */
public final class Edits {
    private Edits() {}

    public static List<Edit> addRoute(String to, String via, int cost) {
        return List.of(new Edit.AddRoute(to, List.of(via), Map.of("cost", "" + cost), true));
    }
}

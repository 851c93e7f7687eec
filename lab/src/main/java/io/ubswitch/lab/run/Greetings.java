package io.ubswitch.lab.run;

import static java.util.Objects.requireNonNull;

import io.ubswitch.lab.plan.Task;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Sets up every task's channels before the workload starts, with a write of no bytes. */
final class Greetings {
    /** Few enough that no queue fills. */
    private static final int AT_ONCE = 4;

    private record Way(int source, int destination, int priority, int channels) {}

    private final Map<Integer, ArrayDeque<Piece>> waiting = new TreeMap<>();
    private final Consumer<Piece> poster;
    private int unanswered;

    Greetings(List<Transfer> transfers, Consumer<Piece> poster) {
        this.poster = poster;
        Set<Way> ways = new HashSet<>();
        for (Transfer transfer : transfers) {
            Task task = transfer.task;
            if (transfer.error == null
                    && !task.operation().bypasses()
                    && ways.add(
                            new Way(
                                    task.source(),
                                    task.destination(),
                                    task.priority(),
                                    task.channels()))) {
                waiting.computeIfAbsent(task.source(), _ -> new ArrayDeque<>())
                        .add(new Piece(transfer.index, task, 0, 0, 0, Piece.NO_NOTICE));
                unanswered++;
            }
        }
    }

    void begin() {
        for (int round = 0; round < AT_ONCE; round++) {
            waiting.keySet().forEach(this::postNext);
        }
    }

    boolean isOver() {
        return unanswered == 0;
    }

    /** One that failed is no news: its task will find out for itself. */
    void onCompletion(Piece piece) {
        unanswered--;
        postNext(piece.task().source());
    }

    private void postNext(int host) {
        Piece piece = requireNonNull(waiting.get(host)).poll();
        if (piece != null) {
            poster.accept(piece);
        }
    }
}

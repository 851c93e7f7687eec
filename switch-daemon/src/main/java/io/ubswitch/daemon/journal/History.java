package io.ubswitch.daemon.journal;

import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.HeapRoom;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The latest commits, each with what would undo it, and the trial that they may be on. */
public final class History {
    public static final int MAX_COMMITS = 100;

    /** Older commits go once those after them have changed this many items in all. */
    static final long MAX_UNDO_ITEMS = HeapRoom.forAtMost(1_000_000, 2048).limit();

    /**
     * A commit in history.
     *
     * @param undo empty for the oldest, since there is no going back past that
     * @param confirmedBy empty unless it ended a trial that was confirmed
     */
    public record Entry(Commit commit, ConfigItems undo, String confirmedBy) {}

    private final List<Entry> entries = new ArrayList<>();
    private Optional<Trial> trial = Optional.empty();

    /** Oldest first. */
    public List<Entry> entries() {
        return List.copyOf(entries);
    }

    /** 0 before the first commit. */
    public long latest() {
        return entries.isEmpty() ? 0 : entries.getLast().commit().number();
    }

    public long oldest() {
        return latest() - entries.size() + 1;
    }

    public Optional<Trial> trial() {
        return trial;
    }

    /** The changes that lead from the running config back to that of a commit. */
    public ConfigItems changesBackTo(long number) throws CommandException {
        require(number);
        ConfigItems changes = ConfigItems.empty();
        for (Entry entry : entries.reversed()) {
            if (entry.commit().number() > number) {
                changes.add(entry.undo());
            }
        }
        return changes;
    }

    public void require(long number) throws CommandException {
        if (number < oldest() || number > latest()) {
            throw new CommandException(
                    Syndrome.COMMIT_UNKNOWN,
                    "there is no commit %d; history has %s"
                            .formatted(
                                    number,
                                    entries.size() == 1
                                            ? "only commit " + latest()
                                            : "commits " + oldest() + " to " + latest()));
        }
    }

    /** A commit ends any trial, unless it is given one itself. */
    void add(Commit commit, ConfigItems undo) {
        entries.add(new Entry(commit, undo, ""));
        trial = Optional.empty();
    }

    void addUndo(ConfigItems items) {
        entries.getLast().undo().add(items);
    }

    void begin(Trial begun) {
        trial = Optional.of(begun);
    }

    void confirm(String user) {
        Entry last = entries.removeLast();
        entries.add(new Entry(last.commit(), last.undo(), user));
        trial = Optional.empty();
    }

    /** The latest commit, and any on trial, can always be undone. */
    void trim() {
        if (entries.isEmpty()) {
            return;
        }
        long needed = trial.map(Trial::lastGood).orElse(latest() - 1);
        long items = entries.stream().skip(1).mapToLong(entry -> entry.undo().size()).sum();
        while (oldest() < needed && (entries.size() > MAX_COMMITS || items > MAX_UNDO_ITEMS)) {
            entries.removeFirst();
            items -= entries.getFirst().undo().size();
        }
        Entry first = entries.getFirst();
        entries.set(0, new Entry(first.commit(), ConfigItems.empty(), first.confirmedBy()));
    }
}

package io.ubswitch.lab.run;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.lab.plan.Phases;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.run.Result.Outcome;
import io.ubswitch.lab.run.Result.TaskResult;
import io.ubswitch.link.LinkSettings;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan's tasks over any endpoints: starts each when its phases allow, cuts it into pieces,
 * and verifies them. It does no I/O and reads no clock, and one thread at a time uses it.
 *
 * <p>A runner has its hosts register the {@link #payloads}, calls {@link #prepare}, and passes on
 * completions until {@link #isPrepared}. Then it calls {@link #start}, which is time 0, and goes on
 * passing completions, and calling {@link #poll} by {@link #deadlineNs}, until {@link #isDone}.
 */
public final class TaskDriver {
    /**
     * The most pieces that a host has in flight at one priority; a Jetty of this depth never fills.
     */
    public static final int DEPTH = 1024;

    /** A host has this many tasks' windows in flight at one priority. */
    private static final int WINDOWS_PER_HOST = 4;

    private record Due(long timeNs, int task) {}

    /** A host's transfers of one priority, which take turns. */
    private static final class Line {
        final ArrayDeque<Transfer> transfers = new ArrayDeque<>();
        long bytesInFlight;
        int piecesInFlight;
    }

    private final Consumer<Piece> poster;
    private final long windowBytes;
    private final List<Transfer> transfers = new ArrayList<>();
    private final Payloads payloads;
    private final Phases phases;
    private final Map<Integer, Line> lines = new HashMap<>();
    private final PriorityQueue<Due> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Due::timeNs).thenComparingInt(Due::task));

    /** For each phase that has a task that did not succeed, the id of the first. */
    private final Map<Integer, Long> culprits = new HashMap<>();

    private final long totalBytes;
    private @Nullable Greetings greetings;
    private int endedCount;
    private long verifiedBytes;

    /**
     * Makes a driver that has posted nothing.
     *
     * @param windowBytes the most that one task has in flight, which should cover a round trip
     * @param memory gives zeros, and should commit them only as they are touched
     * @param poster posts a piece at its task's source; each must later get its {@link
     *     #onCompletion}, and not from within this call
     */
    public TaskDriver(
            Plan plan, long windowBytes, SegmentAllocator memory, Consumer<Piece> poster) {
        this.poster = poster;
        this.windowBytes = windowBytes;
        for (Task task : plan.tasks()) {
            transfers.add(new Transfer(transfers.size(), task, plan.settings(), windowBytes));
        }
        payloads = new Payloads(transfers.stream().mapToLong(Transfer::landingBytes).sum(), memory);
        phases = new Phases(plan.tasks());
        totalBytes = plan.tasks().stream().mapToLong(Task::bytes).sum();
    }

    public Payloads payloads() {
        return payloads;
    }

    /** Has a task fail as soon as it starts. Call it before {@link #prepare}. */
    public void refuse(int task, String error) {
        transfers.get(task).error = error;
    }

    /** Begins to set up the tasks' channels, so that their times are those of their data. */
    public void prepare() {
        greetings = new Greetings(transfers, poster);
        greetings.begin();
    }

    public boolean isPrepared() {
        return greetings == null || greetings.isOver();
    }

    public void start() {
        greetings = null;
        phases.forEachReady(task -> schedule(task, 0));
        poll(0);
    }

    /** Starts the tasks that are due. */
    public void poll(long nowNs) {
        while (deadlineNs() <= nowNs) {
            begin(transfers.get(agenda.remove().task()), nowNs);
        }
    }

    public long deadlineNs() {
        Due next = agenda.peek();
        return next == null ? NO_DEADLINE : next.timeNs();
    }

    /** Takes the end of a piece, with the reason if it failed. */
    public void onCompletion(Piece piece, @Nullable String failure, long nowNs) {
        Transfer transfer = transfers.get(piece.index());
        if (greetings != null) {
            greetings.onCompletion(piece);
        } else if (transfer.result == null) {
            Line line = lineOf(transfer.task);
            line.bytesInFlight -= piece.length();
            line.piecesInFlight--;
            verifiedBytes -= transfer.verifiedBytes;
            transfer.onCompletion(piece, failure, payloads);
            verifiedBytes += transfer.verifiedBytes;
            advance(transfer, nowNs);
            poll(nowNs);
        }
    }

    /** Ends the run. The tasks that have begun fail with this error, and the rest are skipped. */
    public void abandon(String error, long nowNs) {
        greetings = null;
        agenda.clear();
        for (Transfer transfer : transfers) {
            if (transfer.result == null) {
                transfer.error = error;
                transfer.startNs = transfer.isStarted ? transfer.startNs : nowNs;
                conclude(transfer, nowNs);
            }
        }
    }

    public boolean isRunning(int task) {
        return transfers.get(task).isStarted && transfers.get(task).result == null;
    }

    public boolean isDone() {
        return endedCount == transfers.size();
    }

    public Runner.Progress progress(long nowNs) {
        return new Runner.Progress(nowNs, endedCount, transfers.size(), verifiedBytes, totalBytes);
    }

    /** Only once it is done. */
    public List<TaskResult> results() {
        return transfers.stream().map(transfer -> requireNonNull(transfer.result)).toList();
    }

    private void schedule(int index, long readyNs) {
        Transfer transfer = transfers.get(index);
        agenda.add(
                new Due(
                        readyNs
                                + (culpritOf(transfer) == null
                                        ? transfer.task.start().delayNs()
                                        : 0),
                        index));
    }

    private @Nullable Long culpritOf(Transfer transfer) {
        return culprits.isEmpty()
                ? null
                : transfer.task.start().after().stream()
                        .map(culprits::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    private void begin(Transfer transfer, long nowNs) {
        Long culprit = culpritOf(transfer);
        transfer.startNs = nowNs;
        transfer.isStarted = culprit == null;
        if (culprit != null) {
            transfer.error = "it waits for task " + culprit + ", which did not succeed";
        }
        advance(transfer, nowNs);
    }

    private void advance(Transfer transfer, long nowNs) {
        Line line = lineOf(transfer.task);
        if (transfer.isOver()) {
            conclude(transfer, nowNs);
            phases.onEnded(transfer.index, task -> schedule(task, nowNs));
        }
        enter(line, transfer);
        while (!line.transfers.isEmpty()
                && line.piecesInFlight < DEPTH
                && line.bytesInFlight < WINDOWS_PER_HOST * windowBytes) {
            Transfer next = line.transfers.remove();
            next.isInLine = false;
            if (next.mayPost()) {
                Piece piece = next.nextPiece(payloads);
                line.bytesInFlight += piece.length();
                line.piecesInFlight++;
                poster.accept(piece);
                enter(line, next);
            }
        }
    }

    private static void enter(Line line, Transfer transfer) {
        if (!transfer.isInLine && transfer.mayPost()) {
            transfer.isInLine = true;
            line.transfers.add(transfer);
        }
    }

    private void conclude(Transfer transfer, long nowNs) {
        String error = transfer.error;
        Outcome failure = transfer.isStarted ? Outcome.FAILED : Outcome.SKIPPED;
        transfer.result =
                new TaskResult(
                        transfer.task,
                        error == null ? Outcome.OK : failure,
                        transfer.verifiedBytes,
                        transfer.startNs,
                        nowNs,
                        error == null ? "" : error);
        endedCount++;
        if (error != null) {
            culprits.putIfAbsent(transfer.task.start().phase(), transfer.task.id());
        }
    }

    private Line lineOf(Task task) {
        return lines.computeIfAbsent(
                task.source() * LinkSettings.MAX_LANES + task.priority(), _ -> new Line());
    }
}

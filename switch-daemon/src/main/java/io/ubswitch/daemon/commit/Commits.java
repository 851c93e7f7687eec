package io.ubswitch.daemon.commit;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.Route;
import io.ubswitch.config.Sections;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.journal.Commit;
import io.ubswitch.daemon.journal.History;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.journal.Trial;
import io.ubswitch.daemon.journal.Update;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The running config, and the one way to change it: validate, make durable, then apply. A change
 * that throws has had no effect. Any thread may call.
 *
 * <p>Changes take turns by this object's lock, which they hold while ports drain. Readers need only
 * the journal's lock, and see a commit from the moment that it is durable.
 */
public final class Commits implements Closeable {
    static final String UNCONFIRMED = "not confirmed";
    static final String NOT_CONFIRMED = UNCONFIRMED + " in time";

    private static final Logger LOG = LoggerFactory.getLogger(Commits.class);
    private static final Duration UNDO_RETRY = Duration.ofSeconds(5);

    /** Works something out from the journal, while no commit can come between. */
    interface Reading<T> {
        T from(Journal journal) throws IOException;
    }

    private final Journal journal;
    private final Dataplane dataplane;
    private final List<DaemonListener> listeners;
    private final CommitLog log = new CommitLog();
    private boolean isClosed;

    // Volatile, so that a scrape need not wait for a commit's disk.
    private volatile SwitchConfig settings;
    private volatile int routeCount;
    private volatile @Nullable Countdown countdown;

    /** {@code listeners} is live: those added before {@link #start} hear of every commit. */
    public Commits(Resumption resumed, Dataplane dataplane, List<DaemonListener> listeners) {
        this.journal = resumed.journal;
        this.dataplane = dataplane;
        this.listeners = listeners;
        this.settings = resumed.settings();
        this.routeCount = entriesIn(journal.running());
    }

    /** Stores what the start has changed, and goes on with any trial. */
    public synchronized void start(Resumption resumed) {
        log.running(settings);
        resumed.warnings.forEach(LOG::warn);
        try {
            journal.checkpoint();
        } catch (IOException e) {
            LOG.warn(
                    "{}; forwarding goes on, but changes are refused until that is mended",
                    e.getMessage());
        }
        resumed.commits.forEach(this::announce);
        restartCountdown(journal.history().trial().map(trial -> trial.remainingAt(Instant.now())));
    }

    /** The running config without its routes. */
    public SwitchConfig settings() {
        return settings;
    }

    public int routeCount() {
        return routeCount;
    }

    /** Whether commits wait for confirmation. */
    public boolean isOnTrial() {
        return countdown != null;
    }

    /** Whether the daemon made this commit to undo others that nobody confirmed. */
    public static boolean undoesATrial(Commit commit) {
        return commit.action().contains("(" + UNCONFIRMED);
    }

    public List<Route> routes() {
        synchronized (journal) {
            return Route.flatten(journal.running().routes());
        }
    }

    public SwitchConfig running() {
        synchronized (journal) {
            return settings.withRoutes(routes());
        }
    }

    <T> T read(Reading<T> reading) throws IOException {
        synchronized (journal) {
            return reading.from(journal);
        }
    }

    /** Present while commits wait for confirmation. */
    OptionalLong secondsToConfirm() {
        Countdown running = countdown;
        return running == null ? OptionalLong.empty() : OptionalLong.of(running.secondsLeft());
    }

    synchronized Outcome commit(Reading<Proposal> proposer, Intent intent) throws IOException {
        if (isClosed) {
            throw new CommandException(Syndrome.DAEMON_NOT_RUNNING, "the daemon is stopping");
        }
        Proposal proposal = proposer.from(journal);
        if (!proposal.changes().isEmpty() || (proposal.endsTrial() && countdown != null)) {
            requireNoOtherTrial(proposal, intent);
            return carryOut(proposal, intent, false);
        }
        if (!intent.isDryRun()) {
            synchronized (journal) {
                journal.commitFile(proposal.fileChanges());
            }
            proposal.notes().forEach(LOG::warn);
        }
        return withoutCommit(proposal);
    }

    private Outcome withoutCommit(Proposal proposal) {
        return new Outcome(
                OptionalLong.empty(), proposal.diff(), proposal.notes(), secondsToConfirm());
    }

    /** A plain commit must neither confirm another's trial, nor be undone with it unawares. */
    private void requireNoOtherTrial(Proposal proposal, Intent intent) throws CommandException {
        Optional<Trial> trial = journal.history().trial();
        if (trial.isEmpty() || (proposal.endsTrial() && intent.confirmWithin().isEmpty())) {
            return;
        }
        long latest = journal.history().latest();
        boolean hasRoom = latest - trial.get().lastGood() < History.MAX_COMMITS - 1;
        if (intent.confirmWithin().isEmpty() || !hasRoom) {
            throw new CommandException(
                    Syndrome.COMMIT_UNCONFIRMED,
                    "commit %d waits for confirmation, with %d s left; first run 'ubswitch config confirm' or 'ubswitch config rollback'%s"
                            .formatted(
                                    latest,
                                    secondsToConfirm().orElse(0),
                                    hasRoom ? ", or add --confirm-within to join it" : ""));
        }
    }

    /** {@code isOwed} is for an undo that must happen even if it cannot be stored. */
    private Outcome carryOut(Proposal proposal, Intent intent, boolean isOwed) throws IOException {
        SwitchConfig wanted = settingsAfter(proposal.changes());
        Update update = proposal.toUpdate(journal, intent);
        List<String> notes = new ArrayList<>(proposal.notes());
        try (Dataplane.Change change = prepare(wanted, proposal.changes())) {
            if (intent.isDryRun()) {
                return withoutCommit(proposal);
            }
            synchronized (journal) {
                store(update, isOwed);
                settings = wanted;
                // So that history gives a time while ports drain. It starts anew after that.
                setCountdown(intent.confirmWithin());
            }
            notes.addAll(change.apply());
        }
        routeCount = routeCount + entriesIn(proposal.changes()) - entriesIn(proposal.undo());
        announce(update.commit());
        notes.forEach(LOG::warn);
        restartCountdown(intent.confirmWithin());
        return new Outcome(
                OptionalLong.of(update.commit().number()),
                proposal.diff(),
                notes,
                secondsToConfirm());
    }

    /** Read from what will be stored, so that a restart is sure to run the same. */
    private SwitchConfig settingsAfter(ConfigItems changes) throws CommandException {
        if (changes.sections().isEmpty()) {
            return settings;
        }
        Map<String, Map<String, Object>> sections =
                new LinkedHashMap<>(journal.running().sections());
        Sections.apply(changes.sections(), sections);
        try {
            return Sections.read(sections, settings);
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.VALUE_INVALID);
        }
    }

    private Dataplane.Change prepare(SwitchConfig wanted, ConfigItems changes)
            throws CommandException {
        try {
            return dataplane.prepare(wanted, changes.routes());
        } catch (IOException e) {
            throw CommandException.of(e, Syndrome.PORT_UNAVAILABLE);
        }
    }

    private void store(Update update, boolean isOwed) throws IOException {
        try {
            journal.commit(update);
        } catch (IOException e) {
            if (!isOwed) {
                throw e;
            }
            LOG.warn("{}; the rollback is made all the same", e.getMessage());
            journal.assume(update);
        }
    }

    private static int entriesIn(ConfigItems items) {
        return items.routes().values().stream().mapToInt(List::size).sum();
    }

    private void announce(Commit commit) {
        log.committed(commit, settings);
        listeners.forEach(listener -> listener.committed(commit, settings));
    }

    /** Returns the number of the last commit that it keeps. */
    synchronized long confirm(String user) throws IOException {
        Commit latest = journal.history().entries().getLast().commit();
        if (countdown == null) {
            throw new CommandException(
                    Syndrome.NOTHING_TO_CONFIRM,
                    "no commit waits for confirmation; the latest is commit %d: %s"
                            .formatted(latest.number(), latest.action()));
        }
        synchronized (journal) {
            journal.confirm(user);
        }
        restartCountdown(Optional.empty());
        LOG.info("commit {} is confirmed by {}", latest.number(), user);
        return latest.number();
    }

    private void restartCountdown(Optional<Duration> length) {
        setCountdown(length);
        secondsToConfirm()
                .ifPresent(
                        seconds ->
                                LOG.info(
                                        "commit {} is undone in {} s, unless it is confirmed",
                                        journal.history().latest(),
                                        seconds));
    }

    private void setCountdown(Optional<Duration> length) {
        Countdown old = countdown;
        if (old != null) {
            old.cancel();
        }
        countdown = length.map(time -> Countdown.start(time, this::undoTrial)).orElse(null);
    }

    private synchronized void undoTrial(Countdown ended) {
        if (!ended.equals(countdown)) {
            return;
        }
        long lastGood = journal.history().trial().orElseThrow().lastGood();
        LOG.warn("commit {} was {}", journal.history().latest(), NOT_CONFIRMED);
        try {
            carryOut(Proposal.rollback(journal, lastGood, NOT_CONFIRMED), Intent.DAEMON, true);
        } catch (IOException e) {
            LOG.error("cannot go back to commit {} yet: {}", lastGood, e.getMessage());
            restartCountdown(Optional.of(UNDO_RETRY));
        }
    }

    /** Waits for a commit that is under way. A trial goes on after the next start. */
    @Override
    public synchronized void close() {
        isClosed = true;
        restartCountdown(Optional.empty());
    }
}

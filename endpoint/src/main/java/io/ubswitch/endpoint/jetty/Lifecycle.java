package io.ubswitch.endpoint.jetty;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.ExceptionMode;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A Jetty's state machine (section 8.2.2.3). */
public final class Lifecycle {
    private static final Comparator<Work> POSTING_ORDER =
            Comparator.comparingLong(work -> work.serial);

    private final WorkQueues jetty;

    /** The requests that a suspension kept from starting. They complete after all others. */
    private final List<Work> unstarted = new ArrayList<>(0);

    private JettyState state = JettyState.READY;
    private ExceptionMode mode = ExceptionMode.CONTINUE;
    private boolean isDraining;
    private int outstanding;
    private long posted;

    Lifecycle(WorkQueues jetty) {
        this.jetty = jetty;
    }

    public JettyState state() {
        return state;
    }

    public ExceptionMode mode() {
        return mode;
    }

    public void setMode(ExceptionMode value) {
        mode = value;
    }

    public boolean takesMessages() {
        return state == JettyState.READY || state == JettyState.SUSPEND;
    }

    /** Why no request may start, or NONE. */
    public Syndrome objection() {
        return switch (state) {
            case READY -> Syndrome.NONE;
            case RESET -> Syndrome.JETTY_IN_RESET;
            case SUSPEND -> Syndrome.JETTY_SUSPENDED;
            case ERROR -> Syndrome.JETTY_IN_ERROR;
        };
    }

    /**
     * Makes a change that the user asks for. After one to Reset or Error the caller flushes.
     *
     * @throws IllegalStateException if the state machine does not have it
     */
    public void change(JettyState next) {
        String obstacle = obstacleTo(requireNonNull(next, "the state"));
        if (!obstacle.isEmpty()) {
            throw new IllegalStateException(
                    "Jetty %d cannot go from %s to %s: %s"
                            .formatted(jetty.id(), state, next, obstacle));
        }
        state = next;
        isDraining = false;
    }

    /** A fatal fault, or the Jetty's end. Returns false if it was in Error already. */
    public boolean stop() {
        boolean isNews = state != JettyState.ERROR;
        state = JettyState.ERROR;
        isDraining = false;
        return isNews;
    }

    public void onPosted(Work work) {
        outstanding++;
        work.serial = posted++;
    }

    /** A request has its result, which may be some time before its completion. */
    public void onFinished(Work work) {
        if (work.hasFailed()
                && mode == ExceptionMode.SUSPEND
                && state == JettyState.READY
                && work.syndrome.status() != Status.FLUSHED) {
            state = JettyState.SUSPEND;
            isDraining = true;
            jetty.raise(EventKind.JETTY_SUSPENDED, work.syndrome, work.peerCna);
        }
    }

    void complete(Work work) {
        if (work.syndrome == Syndrome.JETTY_SUSPENDED) {
            unstarted.add(work);
        } else {
            outstanding--;
            jetty.deliver(work);
        }
        if (outstanding == unstarted.size() && (isDraining || outstanding > 0)) {
            endDrain();
        }
    }

    private void endDrain() {
        unstarted.sort(POSTING_ORDER);
        unstarted.forEach(jetty::deliver);
        unstarted.clear();
        outstanding = 0;
        if (isDraining) {
            isDraining = false;
            jetty.raise(EventKind.FLUSH_DONE, Syndrome.NONE, 0);
        }
    }

    private String obstacleTo(JettyState next) {
        if (next == JettyState.SUSPEND) {
            return "only a failed request suspends it";
        }
        if (isDraining && next != JettyState.ERROR) {
            return "it still has requests without a completion; wait for FLUSH_DONE";
        }
        if (state == JettyState.ERROR && next == JettyState.READY) {
            return "go to RESET first";
        }
        return state == JettyState.RESET && next == JettyState.ERROR ? "it does no work" : "";
    }
}

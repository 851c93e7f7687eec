package io.ubswitch.daemon.inspect;

import io.ubswitch.daemon.control.Caller;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.recorder.Event;
import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.forwarding.observe.Watch;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The captures and live traces in progress. A connection has at most one, which ends with it. */
final class Watches {
    private final Observatory observatory;
    private final Consumer<Event> recorder;
    private final Map<Caller, WatchSession> sessions = new ConcurrentHashMap<>();

    Watches(Observatory observatory, Consumer<Event> recorder) {
        this.observatory = observatory;
        this.recorder = recorder;
    }

    Map<String, Object> begin(Caller caller, Watch.Plan plan, Viewer viewer) throws IOException {
        end(caller);
        String user = caller.user();
        Optional<Watch> watch = observatory.begin(plan);
        if (watch.isEmpty()) {
            throw new CommandException(
                    Syndrome.DAEMON_BUSY,
                    "the daemon serves at most %d captures and live traces at once, and only one live trace; end one, or try again"
                            .formatted(Observatory.MAX_WATCHES));
        }
        String what = plan.follows() ? "live trace" : "capture";
        sessions.put(caller, new WatchSession(what, user, watch.get(), viewer, plan.count()));
        caller.onClose(() -> end(caller));
        recorder.accept(
                Event.now(
                        Event.Kind.CAPTURE,
                        "%s began a %s".formatted(user, what),
                        "state",
                        "began",
                        "user",
                        user));
        return Map.of();
    }

    Map<String, Object> read(JsonObject arguments, Caller caller) throws CommandException {
        WatchSession session = sessions.get(caller);
        if (session == null) {
            throw new CommandException(
                    Syndrome.COMMAND_FAILED,
                    "this connection has no capture or live trace; begin one first");
        }
        if (arguments.has("stop") && arguments.flag("stop")) {
            session.watch().expire();
        }
        Map<String, Object> page = session.read();
        if (new JsonObject(page).flag("done")) {
            end(caller);
        }
        return page;
    }

    private void end(Caller caller) {
        WatchSession session = sessions.remove(caller);
        if (session != null) {
            observatory.end(session.watch());
            long frames = session.viewer().frames();
            long lost = session.watch().lost();
            recorder.accept(
                    Event.now(
                            Event.Kind.CAPTURE,
                            "%s's %s ended: %d frames, %d lost"
                                    .formatted(session.user(), session.what(), frames, lost),
                            "state",
                            "ended",
                            "user",
                            session.user(),
                            "frames",
                            frames,
                            "lost",
                            lost));
        }
    }
}

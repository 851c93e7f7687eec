package io.ubswitch.daemon.control;

import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;

/**
 * What the daemon does for each request on its control socket. The table is filled before the
 * socket is served. Actions run on the clients' threads, many at once.
 */
public final class Commands implements ControlServer.Handler {
    /** Carries out a request, and refuses as {@link ControlServer.Handler} says. */
    public interface Action {
        Map<String, Object> run(JsonObject arguments) throws IOException;
    }

    /** An action that must know who asked for it. */
    public interface UserAction {
        Map<String, Object> run(JsonObject arguments, Caller caller) throws IOException;
    }

    private final Map<Request, UserAction> actions = new EnumMap<>(Request.class);

    public void on(Request request, Action action) {
        on(request, (arguments, _) -> action.run(arguments));
    }

    public void on(Request request, UserAction action) {
        if (actions.putIfAbsent(request, action) != null) {
            throw new IllegalStateException(request + " has an action already");
        }
    }

    @Override
    public Map<String, Object> handle(Request request, JsonObject arguments, Caller caller)
            throws IOException {
        UserAction action = actions.get(request);
        if (action == null) {
            throw new CommandException(
                    Syndrome.COMMAND_UNKNOWN,
                    "'%s' is not a command of this process; check --run-dir"
                            .formatted(arguments.text("command")));
        }
        return action.run(arguments, caller);
    }
}

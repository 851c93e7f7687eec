package io.ubswitch.daemon.commit;

import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.journal.Commit;

/** Hears what happens to a daemon. Commits wait for these calls, so none may block or throw. */
public interface DaemonListener {
    /** Forwarding and control both work. */
    default void ready() {}

    /** The config file is about to be read again. */
    default void reloading() {}

    /** The file could not be used, for this reason. It comes before {@link #reloaded}. */
    default void reloadFailed(String reason) {}

    /** The reload is over, whether or not the file could be used. */
    default void reloaded() {}

    /**
     * A commit is durable and in force.
     *
     * @param settings the running config from now on, without its routes
     */
    default void committed(Commit commit, SwitchConfig settings) {}

    /** Comes before anything is stopped. */
    default void stopping() {}
}

package io.ubswitch.lab.read;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;

/** A lab cannot be used. The message has one line for each fault, with its file and line. */
public final class PlanException extends CommandException {
    private static final long serialVersionUID = 1;

    PlanException(String message) {
        super(Syndrome.CONFIG_INVALID, message);
    }

    PlanException(Exception cause) {
        super(Syndrome.CONFIG_INVALID, cause.getMessage(), cause);
    }
}

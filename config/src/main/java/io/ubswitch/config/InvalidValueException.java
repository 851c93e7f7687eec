package io.ubswitch.config;

/** A value that a person typed is wrong. The message names the value and the fix. */
public final class InvalidValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InvalidValueException(String message) {
        super(message);
    }

    public InvalidValueException(String value, String problem) {
        super(Values.quote(value) + " " + problem);
    }
}

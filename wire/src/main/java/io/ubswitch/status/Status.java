package io.ubswitch.status;

/**
 * The coarse result of an operation, for programs to branch on. Many causes share one status; the
 * {@link Syndrome} tells them apart. Later versions may add values.
 */
public enum Status {
    /** The operation succeeded. */
    SUCCESS("OK", 0),
    /** A local buffer was too small. */
    LOCAL_LENGTH_ERROR("EMSGSIZE", 90),
    /** A local queue failed. */
    LOCAL_OPERATION_ERROR("EOVERFLOW", 75),
    /** Local memory could not be used. */
    LOCAL_ACCESS_ERROR("EFAULT", 14),
    /** Data arrived marked as bad. */
    LOCAL_POISON("EIO", 5),
    /** A response had the wrong length. */
    REMOTE_RESPONSE_LENGTH_ERROR("EBADMSG", 74),
    /** The target could not make sense of the request. */
    REMOTE_UNSUPPORTED_REQUEST("EOPNOTSUPP", 95),
    /** The peer broke off the operation or broke the protocol. */
    REMOTE_OPERATION_ERROR("EREMOTEIO", 121),
    /** The target refused the access. */
    REMOTE_ACCESS_ABORT("EACCES", 13),
    /** The target could not read the data asked for. */
    REMOTE_POISON("EIO", 5),
    /** The target had no receive buffer for too long. */
    RNR_RETRIES_EXCEEDED("ENOBUFS", 105),
    /** The peer did not answer in time. */
    ACK_TIMEOUT("ETIMEDOUT", 110),
    /** The peer closed, restarted or gave up the channel. */
    CONNECTION_RESET("ECONNRESET", 104),
    /** The work was cancelled before it finished. */
    FLUSHED("ECANCELED", 125),
    /** A command or one of its values is wrong. */
    INVALID_ARGUMENT("EINVAL", 22),
    /** A size or a count is over its limit. */
    LIMIT_EXCEEDED("ENOMEM", 12),
    /** There is no room just now. */
    BUSY("EAGAIN", 11),
    /** The user may not do this. */
    PERMISSION_DENIED("EACCES", 13),
    /** Nothing is there to ask. */
    UNAVAILABLE("ECONNREFUSED", 111),
    /** A file, a socket or the data failed. */
    IO_ERROR("EIO", 5),
    /** Nothing has that name. */
    NOT_FOUND("ENOENT", 2),
    /** A frame was discarded. */
    DROPPED("ECOMM", 70);

    private final String errnoName;
    private final int errno;

    Status(String errnoName, int errno) {
        this.errnoName = errnoName;
        this.errno = errno;
    }

    /** The nearest Linux error number, or 0 for success. */
    public int errno() {
        return errno;
    }

    /** The name of {@link #errno}, such as {@code EACCES}. */
    public String errnoName() {
        return errnoName;
    }
}

package io.ubswitch.testkit;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.JettyBuilder;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.Token;
import io.ubswitch.endpoint.internal.Insides;
import io.ubswitch.endpoint.service.ExceptionMode;

/**
 * Forces faults on one endpoint. Each call arms one fault, for the {@code nth} operation of its
 * kind from now; 1 is the next. Any thread may use it.
 *
 * <p>An access is a peer's Write, Read or atomic that this endpoint would carry out. A long Write
 * or Read arrives in slices of up to 64 KiB, and each of those counts.
 */
public final class Faults {
    private final Context context;
    private final Mischief mischief;

    Faults(Context context, Mischief mischief) {
        this.context = context;
        this.mischief = mischief;
    }

    /**
     * The nth message for this endpoint finds no receive buffer. Its sender tries again, within its
     * {@linkplain JettyBuilder#retryLimit limit}; arm the same one twice to refuse that too.
     */
    public Faults receiverNotReady(int nth) {
        return arm(mischief.notReady, nth);
    }

    /** The nth access to this endpoint's memory meets a page fault, and is retried likewise. */
    public Faults pageFault(int nth) {
        return arm(mischief.pageFault, nth);
    }

    /**
     * The nth access to this endpoint's memory finds its segment's token {@linkplain Token#revoke
     * revoked}. It stays so until a value is set.
     */
    public Faults revokeToken(int nth) {
        return arm(mischief.revocation, nth);
    }

    /**
     * The nth piece of data from this endpoint goes as {@linkplain Jfs#POISON poison}: a Write or a
     * Send that it posts, or its answer to a slice of a Read.
     */
    public Faults poison(int nth) {
        return arm(mischief.poison, nth);
    }

    /**
     * The nth request of this endpoint's Jetties in {@link ExceptionMode#SUSPEND} is refused by its
     * target, which suspends its Jetty. Other Jetties have no such state, and do not count.
     */
    public Faults suspend(int nth) {
        return arm(mischief.suspension, nth);
    }

    private Faults arm(Tripwire tripwire, int nth) {
        if (nth < 1) {
            throw new IllegalArgumentException("operations count from 1, not " + nth);
        }
        return Insides.get()
                .withEngine(
                        context,
                        _ -> {
                            tripwire.arm(nth);
                            return this;
                        });
    }
}

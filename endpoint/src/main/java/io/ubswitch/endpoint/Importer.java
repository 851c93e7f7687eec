package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Lookup;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.status.Syndrome;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Asks peers for what they have published, and waits for their answers. */
final class Importer {
    private final int cna;
    private final Driver driver;

    Importer(int cna, Driver driver) {
        this.cna = cna;
        this.driver = driver;
    }

    Lookup awaitPeer(int peerCna, Duration timeout) throws FabricException, InterruptedException {
        return lookUp(peerCna, Directory.Name.PEER, "cannot reach", timeout);
    }

    Lookup segment(int peerCna, String name, Duration timeout)
            throws FabricException, InterruptedException {
        String failure = "cannot import the segment \"" + name + "\" from";
        return lookUp(peerCna, Directory.Name.ofSegment(name), failure, timeout);
    }

    Lookup jetty(int peerCna, String name, Duration timeout)
            throws FabricException, InterruptedException {
        String failure = "cannot import the Jetty \"" + name + "\" from";
        return lookUp(peerCna, Directory.Name.ofJetty(name), failure, timeout);
    }

    /** Makes sure that what a descriptor names is of its owner's present life. */
    Remote confirm(Remote described, Duration timeout)
            throws FabricException, InterruptedException {
        int peerCna = described.cna();
        if (awaitPeer(peerCna, timeout).incarnation() != described.incarnation()) {
            throw new FabricException(
                    "the descriptor is from an earlier run of peer %s: %s"
                            .formatted(Checks.cnaText(peerCna), Syndrome.PEER_RESTARTED.describe()),
                    Syndrome.PEER_RESTARTED,
                    peerCna);
        }
        return described;
    }

    private Lookup lookUp(int peerCna, Directory.Name name, String failure, Duration timeout)
            throws FabricException, InterruptedException {
        if (Checks.cna(peerCna) == cna) {
            throw new IllegalArgumentException(
                    Checks.cnaText(cna) + " is this context's own CNA; give the peer's");
        }
        long deadlineNs = driver.nowNs() + Checks.timeoutNs(timeout);
        Lookup lookup;
        try (var _ = driver.hold()) {
            driver.requireOpen();
            lookup = driver.engine().directory().ask(peerCna, name);
            driver.wake();
        }
        Syndrome cause;
        try {
            driver.await(lookup::isDone, deadlineNs);
        } finally {
            try (var _ = driver.hold()) {
                cause = driver.engine().directory().end(lookup);
            }
        }
        if (cause != Syndrome.NONE) {
            throw new FabricException(
                    "%s peer %s within %d ms: %s"
                            .formatted(
                                    failure,
                                    Checks.cnaText(peerCna),
                                    TimeUnit.MILLISECONDS.convert(timeout),
                                    cause.describe()),
                    cause,
                    peerCna);
        }
        return lookup;
    }
}

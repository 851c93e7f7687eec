package io.ubswitch.perf.soak;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.perf.soak.load.Books;
import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.Violation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What must add up while no request is under way. */
final class Balance {
    /** By port, as it was before any load. */
    private final Map<String, Long> fullCredit = new HashMap<>();

    /** Before the first load, so that the largest credit of each port is known. */
    void learn(String port, List<Long> creditCells) {
        creditCells.forEach(cells -> fullCredit.merge(port, cells, Math::max));
    }

    void learnSwitch(String name, List<PortStatus> ports) {
        ports.forEach(port -> learn(name + ":" + port.name(), creditsOf(port)));
    }

    List<Violation> ofSwitch(String name, List<PortStatus> ports) {
        List<Violation> found = new ArrayList<>();
        long in = ports.stream().mapToLong(port -> port.rxFrames() + port.originatedFrames()).sum();
        long out =
                ports.stream()
                        .mapToLong(
                                port -> port.txFrames() + port.droppedFrames() + port.localFrames())
                        .sum();
        if (in != out) {
            found.add(
                    Check.FRAMES.violated(
                            "%s received or made %d frames, but sent, dropped or took %d",
                            name, in, out));
        }
        for (PortStatus port : ports) {
            String place = name + ":" + port.name();
            if (port.queuedBytes() != 0) {
                found.add(
                        Check.BUFFERS.violated(
                                "%s still queues %d bytes", place, port.queuedBytes()));
            }
            checkCredit(place, creditsOf(port), found);
        }
        return found;
    }

    /** The books and the lives are by host. */
    List<Violation> ofHosts(List<Books> books, List<Integer> lives) {
        List<Violation> found = new ArrayList<>();
        for (int host = 0; host < books.size(); host++) {
            Books own = books.get(host);
            if (own.missingReceives() != 0 || own.heldEntries() != 0) {
                found.add(
                        Check.BUFFERS.violated(
                                "h%d misses %d receive buffers, and its queues hold %d entries",
                                host, own.missingReceives(), own.heldEntries()));
            }
            checkCredit("h" + host, own.creditCells(), found);
            for (Books.Sent sent : own.sent()) {
                int last = books.get(sent.to()).received().getOrDefault(sent.origin(), 0);
                if (lives.get(sent.to()) == sent.life()
                        && last != sent.confirmed()
                        && last != sent.posted()) {
                    found.add(
                            Check.MESSAGES.violated(
                                    "message %08x from slot %d of h%d succeeded, but the last that"
                                            + " h%d has is %08x",
                                    sent.confirmed(), sent.origin().slot(), host, sent.to(), last));
                }
            }
        }
        return found;
    }

    private void checkCredit(String port, List<Long> creditCells, List<Violation> found) {
        Long full = fullCredit.get(port);
        if (full != null
                && (creditCells.isEmpty() || !creditCells.stream().allMatch(full::equals))) {
            found.add(
                    Check.CREDITS.violated(
                            "the lanes of %s have %s cells, not %d each", port, creditCells, full));
        }
    }

    private static List<Long> creditsOf(PortStatus port) {
        return port.lanes().stream()
                .flatMapToLong(lane -> lane.creditCells().stream())
                .boxed()
                .toList();
    }
}

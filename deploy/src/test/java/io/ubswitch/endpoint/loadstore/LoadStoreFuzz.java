package io.ubswitch.endpoint.loadstore;

import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;
import static io.ubswitch.deploy.fuzz.Invariants.checkStable;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.util.List;

/**
 * The messages of shared segments. Nothing may be thrown. What is accepted survives a round trip,
 * and the ranges of its terms cover the segment.
 */
public final class LoadStoreFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        var admission = new Admission(Terms.of(1 << 20, 4096, Terms.USUAL_LEASE), 1, 0x1000, 7);
        return List.of(
                Message.unnumbered(Message.Verb.JOIN, 1, 2).encode(),
                new Message(Message.Verb.WELCOME, 1, 2, 3, Ownership.READ, admission).encode());
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        Message message = Message.decode(input);
        if (message != null && message.admission() != null) {
            Terms terms = message.admission().terms();
            checkEqual(
                    terms.length(),
                    terms.endOf(terms.rangeCount() - 1),
                    "the ranges cover the segment");
        }
        return checkStable(
                input,
                bytes -> Message.decode(bytes) instanceof Message read ? read.encode() : null);
    }
}

package io.ubswitch.endpoint;

import static io.ubswitch.deploy.fuzz.Inputs.texts;
import static io.ubswitch.deploy.fuzz.Invariants.checkStable;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.jetty.Remote;
import java.util.List;

/**
 * The text that describes a segment or a Jetty. Only an {@link IllegalArgumentException} may be
 * thrown, and what is accepted survives a round trip.
 */
public final class DescriptorFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        var entry = new Directory.Entry(1, 0x1000, 4096);
        return texts(
                Descriptor.SEGMENT.encode(0x101, 7, entry),
                Descriptor.JETTY.encode(0x101, 7, entry));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        return checkStable(input, text -> rewrite(Descriptor.SEGMENT, text))
                || checkStable(input, text -> rewrite(Descriptor.JETTY, text));
    }

    private static byte[] rewrite(Descriptor kind, byte[] text) {
        try {
            Remote remote = kind.decode(new String(text, UTF_8), 0);
            var entry = new Directory.Entry(remote.id(), remote.address(), remote.length());
            return kind.encode(remote.cna(), remote.incarnation(), entry).getBytes(UTF_8);
        } catch (IllegalArgumentException _) {
            return null;
        }
    }
}

package io.ubswitch.fabric.discovery;

import java.util.List;
import java.util.stream.Stream;

/** The way from the asking node to another, and back: the port to leave each node by. */
public record SourceRoute(List<Integer> forward, List<Integer> back) {
    static final SourceRoute HOME = new SourceRoute(List.of(), List.of());

    /** One hop further, over a link with these two ends. */
    SourceRoute then(int port, int peerPort) {
        return new SourceRoute(
                Stream.concat(forward.stream(), Stream.of(port)).toList(),
                Stream.concat(Stream.of(peerPort), back.stream()).toList());
    }
}

package io.ubswitch.forwarding.fault;

/** What to do to a stream of frames or datagrams. Each chance is in parts per million. */
public record FaultSettings(
        int lossPpm, int duplicatePpm, int reorderPpm, int corruptPpm, long delayNs, long seed) {
    public static final FaultSettings NONE = new FaultSettings(0, 0, 0, 0, 0, 0);

    boolean injectsAny() {
        return (lossPpm | duplicatePpm | reorderPpm | corruptPpm) != 0 || delayNs != 0;
    }
}

package io.ubswitch.config;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a port lets through, and what it changes in a frame.
 *
 * @param npi what the device on this port holds; absent for no filter, and an empty list passes no
 *     IP frame
 * @param npiIn written over the NPI of each frame that comes in
 * @param npiOut written over the NPI of each frame that goes out
 * @param isTrusted whether frames with the Mgmt bit may come in
 * @param laneBySl gives a lane to CNA frames that come in
 * @param laneByDscp gives a lane to IP frames that come in
 * @param laneByLane changes the lane of frames that go out
 */
public record PolicyConfig(
        Optional<List<Npi>> npi,
        Optional<Npi> npiIn,
        Optional<Npi> npiOut,
        boolean isTrusted,
        Map<Integer, Integer> laneBySl,
        Map<Integer, Integer> laneByDscp,
        Map<Integer, Integer> laneByLane) {
    public PolicyConfig {
        npi = npi.map(List::copyOf);
        laneBySl = sorted(laneBySl);
        laneByDscp = sorted(laneByDscp);
        laneByLane = sorted(laneByLane);
    }

    public static PolicyConfig defaultFor(PortType type) {
        return new PolicyConfig(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                type.hasLink(),
                Map.of(),
                Map.of(),
                Map.of());
    }

    /** What a port writes into packets that come in without an NPI. */
    public Npi stamp() {
        return npiIn.or(() -> npi.flatMap(held -> held.stream().findFirst())).orElse(Npi.DEFAULT);
    }

    /** The policy of such a port. Nothing beyond it can check an NPI, so it always has a filter. */
    public PolicyConfig atEdge() {
        return new PolicyConfig(
                Optional.of(npi.orElse(List.of(stamp()))),
                npiIn,
                npiOut,
                isTrusted,
                laneBySl,
                laneByDscp,
                laneByLane);
    }

    private static Map<Integer, Integer> sorted(Map<Integer, Integer> map) {
        return Collections.unmodifiableMap(new TreeMap<>(map));
    }
}

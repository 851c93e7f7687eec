package io.ubswitch.daemon.inspect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.forwarding.observe.Sighting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Sorts the sightings of followed frames into one journey for each. A frame carries only the fact
 * that it is followed, so a sighting joins the oldest journey that it resembles most.
 */
final class LiveTrace implements Viewer {
    private final Function<List<Sighting>, Map<String, Object>> narrator;
    private final List<List<Sighting>> underWay = new ArrayList<>();
    private final List<Map<String, Object>> told = new ArrayList<>();
    private long frames;

    LiveTrace(Function<List<Sighting>, Map<String, Object>> narrator) {
        this.narrator = narrator;
    }

    @Override
    public void add(Sighting sighting) {
        if (sighting.kind() == Sighting.Kind.RECEIVED) {
            underWay.add(new ArrayList<>(List.of(sighting.kept())));
            return;
        }
        underWay.stream()
                .filter(journey -> mayFollow(journey.getLast(), sighting))
                .min(Comparator.comparingLong(journey -> distance(journey.getLast(), sighting)))
                .ifPresent(journey -> extend(journey, sighting));
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public long frames() {
        return frames;
    }

    @Override
    public Map<String, Object> takePage(boolean isLast) {
        if (isLast) {
            underWay.forEach(this::tell);
            underWay.clear();
        }
        Map<String, Object> page = Json.object("traces", List.copyOf(told));
        told.clear();
        return page;
    }

    private void extend(List<Sighting> journey, Sighting sighting) {
        journey.add(sighting.kept());
        if (sighting.kind() != Sighting.Kind.ROUTED && sighting.kind() != Sighting.Kind.QUEUED) {
            underWay.remove(journey);
            tell(journey);
        }
    }

    private void tell(List<Sighting> journey) {
        told.add(narrator.apply(journey));
        frames++;
    }

    private static boolean mayFollow(Sighting last, Sighting next) {
        return last.ingress().equals(next.ingress()) && last.length() == next.length();
    }

    /** Being at the right stage counts for more than any likeness of the bytes. */
    private static long distance(Sighting last, Sighting next) {
        boolean isAtItsPort = last.port().equals(next.port());
        boolean isInTurn =
                switch (next.kind()) {
                    case ROUTED -> last.kind() == Sighting.Kind.RECEIVED;
                    case QUEUED -> last.kind() == Sighting.Kind.ROUTED && isAtItsPort;
                    case SENT -> last.kind() != Sighting.Kind.RECEIVED && isAtItsPort;
                    default -> isAtItsPort || last.port().isEmpty();
                };
        MemorySegment one = last.bytes();
        MemorySegment other = next.bytes();
        return (isInTurn ? 0 : Integer.MAX_VALUE)
                + LongStream.range(0, Math.min(one.byteSize(), other.byteSize()))
                        .filter(at -> one.get(JAVA_BYTE, at) != other.get(JAVA_BYTE, at))
                        .count();
    }
}

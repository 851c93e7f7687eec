package io.ubswitch.daemon.inspect;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.forwarding.observe.Sighting;
import java.util.Collection;
import java.util.Map;

/** A watch as a pcapng file. */
final class Capture implements Viewer {
    private final Pcapng file;
    private final WallClock clock;
    private long frames;

    Capture(Collection<String> ports, int snapBytes, WallClock clock) {
        this.clock = clock;
        file = new Pcapng("ubswitch", snapBytes);
        ports.stream().takeWhile(_ -> file.hasRoom()).forEach(file::declare);
    }

    @Override
    public void add(Sighting sighting) {
        file.write(sighting, clock.epochNs(sighting.timeNs()));
        frames++;
    }

    @Override
    public boolean hasRoom() {
        return file.hasRoom();
    }

    @Override
    public long frames() {
        return frames;
    }

    @Override
    public Map<String, Object> takePage(boolean isLast) {
        return Json.object("pcapng", file.takePage());
    }
}

package io.ubswitch.lab.sim;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An endpoint's engine, and the program that uses it. */
public final class SimHost extends Device {
    /** What runs on a host. After posting from anywhere else, {@link #wake} the host. */
    public interface User {
        /** A frame has just had its effect. The engine is in use: look, but post nothing. */
        default void afterFrame() {}

        /** The engine has finished a duty cycle. */
        void afterCycle();
    }

    private final EngineSettings settings;
    private User user = () -> {};
    private @Nullable Engine engine;

    public SimHost(Simulation simulation, String name, EngineSettings settings) {
        super(simulation, name);
        this.settings = settings;
    }

    public EngineSettings settings() {
        return settings;
    }

    public int cna() {
        return settings.network().cna();
    }

    /** The engine of the present life. */
    public Engine engine() {
        return requireNonNull(engine, "the host is not running");
    }

    public void setUser(User value) {
        user = value;
    }

    @Override
    public void start() {
        List<Function<LinkListener, Link>> ports = new ArrayList<>();
        for (Cable.End end : ends) {
            ports.add(listener -> end.newLink(end, new Tap(listener)));
        }
        engine = new Engine(settings, ports, simulation.newRandom());
        engine.advanceTo(simulation.nowNs());
        wake();
    }

    @Override
    public void kill() {
        engine = null;
    }

    @Override
    public boolean isRunning() {
        return engine != null;
    }

    @Override
    public List<Link> links() {
        return ends.stream().map(end -> engine().link(end.port)).toList();
    }

    @Override
    long cycle(long nowNs) {
        Engine running = engine();
        running.advanceTo(nowNs);
        for (Cable.End end : ends) {
            end.incoming.deliverTo(running.link(end.port));
        }
        running.poll(nowNs);
        user.afterCycle();
        return running.nextDeadlineNs();
    }

    /** Lets the user see the state between two frames of one cycle, as another thread could. */
    private final class Tap implements LinkListener {
        private final LinkListener listener;

        Tap(LinkListener listener) {
            this.listener = listener;
        }

        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            listener.onFrame(buffer, offset, length, credit);
            user.afterFrame();
        }

        @Override
        public void onMalformedDatagram(int length) {
            listener.onMalformedDatagram(length);
        }

        @Override
        public void onUp() {
            listener.onUp();
        }

        @Override
        public void onQuiet(boolean isQuiet) {
            listener.onQuiet(isQuiet);
        }

        @Override
        public void onDown(DownCause cause) {
            listener.onDown(cause);
        }
    }
}

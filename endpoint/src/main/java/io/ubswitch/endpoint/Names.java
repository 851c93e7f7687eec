package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** How peers find one segment or Jetty, and whether it is still open. */
final class Names {
    final Driver driver;

    private final String owner;
    private final Descriptor kind;
    private final Directory.Entry entry;
    private final List<Directory.Name> published = new ArrayList<>(0);
    private boolean isClosed;

    Names(Driver driver, String owner, Descriptor kind, Directory.Entry entry) {
        this.driver = driver;
        this.owner = owner;
        this.kind = kind;
        this.entry = entry;
    }

    static Names ofJetty(Driver driver, String owner, int id) {
        return new Names(driver, owner, Descriptor.JETTY, new Directory.Entry(id, 0, 0));
    }

    void publish(String text) {
        Directory.Name name =
                kind == Descriptor.SEGMENT
                        ? Directory.Name.ofSegment(text)
                        : Directory.Name.ofJetty(text);
        try (var _ = driver.hold()) {
            requireOpen();
            driver.engine().directory().publish(name, entry);
            published.add(name);
        }
    }

    String descriptor() {
        try (var _ = driver.hold()) {
            requireOpen();
            Engine engine = driver.engine();
            return kind.encode(engine.settings().network().cna(), engine.incarnation(), entry);
        }
    }

    /** Makes a change to the owner, under the lock. */
    void whileOpen(Runnable change) {
        try (var _ = driver.hold()) {
            requireOpen();
            change.run();
            driver.wake();
        }
    }

    /** The caller holds the driver. */
    void requireOpen() {
        driver.requireOpen();
        if (isClosed) {
            throw new IllegalStateException("the " + owner + " is closed");
        }
    }

    /** The caller holds the user's driver. */
    void requireOpenIn(Driver user) {
        if (!driver.equals(user)) {
            throw new IllegalArgumentException("the " + owner + " belongs to another context");
        }
        requireOpen();
    }

    /** Withdraws the names and releases their owner, unless it or its context is closed already. */
    void close(Consumer<Engine> release) {
        try (var _ = driver.hold()) {
            if (!isClosed && driver.isOpen()) {
                published.forEach(driver.engine().directory()::withdraw);
                release.accept(driver.engine());
                driver.wake();
            }
            isClosed = true;
        }
    }
}

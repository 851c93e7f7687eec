package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The names under which one segment or Jetty is published, and whether it is still open. */
final class Names {
    private final Driver driver;
    private final String owner;
    private final Directory.Entry entry;
    private final List<Directory.Name> published = new ArrayList<>(0);
    private boolean isClosed;

    Names(Driver driver, String owner, Directory.Entry entry) {
        this.driver = driver;
        this.owner = owner;
        this.entry = entry;
    }

    void publish(Directory.Name name) {
        try (var _ = driver.hold()) {
            requireOpen();
            driver.engine().directory().publish(name, entry);
            published.add(name);
        }
    }

    /** The caller holds the driver. */
    void requireOpen() {
        driver.requireOpen();
        if (isClosed) {
            throw new IllegalStateException("the " + owner + " is closed");
        }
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

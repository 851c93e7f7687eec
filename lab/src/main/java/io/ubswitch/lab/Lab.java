package io.ubswitch.lab;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * A private temporary directory and the processes that run in it. All of them go when the lab is
 * closed or this JVM ends, in whatever way.
 */
public final class Lab implements AutoCloseable {
    /** Starts things on the given ports. If it fails, it closes the sockets it opened itself. */
    public interface Setup<T> {
        T start(FreePorts ports) throws IOException;
    }

    /** Work that depends on the lab's children. */
    public interface Task<T> {
        T run() throws IOException;
    }

    private static final int MAX_ATTEMPTS = 5;

    private final Janitor janitor;
    private final Thread shutdownHook = new Thread(this::clear, "lab-shutdown");
    private final List<Child> children = new ArrayList<>();
    private boolean isCleared;

    private Lab(Janitor janitor) {
        this.janitor = janitor;
    }

    public static Lab open() throws IOException {
        return openIn(Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath());
    }

    /** A lab for Aeron, whose mapped files the kernel should not write to a disk. */
    public static Lab openInSharedMemory() throws IOException {
        return openIn(Path.of("/dev/shm"));
    }

    public static Lab openIn(Path parent) throws IOException {
        var lab = new Lab(new Janitor(parent));
        Runtime.getRuntime().addShutdownHook(lab.shutdownHook);
        return lab;
    }

    public Path directory() {
        return janitor.directory();
    }

    /** The process that clears up if this JVM is killed. */
    public long janitorPid() {
        return janitor.pid();
    }

    /**
     * Runs a setup on free loopback ports. Another program may take a port before the setup binds
     * it; then the processes that it started are killed, and it runs again with other ports.
     */
    public <T> T onFreePorts(Setup<T> setup) throws IOException {
        for (int attempt = 1; ; attempt++) {
            var ports = new FreePorts();
            int earlierChildren = children().size();
            try {
                return setup.start(ports);
            } catch (IOException failure) {
                children().stream().skip(earlierChildren).forEach(Child::kill);
                if (attempt == MAX_ATTEMPTS || ports.areAllFree()) {
                    throw failure;
                }
            }
        }
    }

    /**
     * Starts {@code ubswitchd} and waits until it forwards and takes commands.
     *
     * @param settings a config file without {@code name}, {@code run-dir} and {@code state-dir}
     */
    public LabSwitch startSwitch(String name, String settings) throws IOException {
        return startSwitch(name, settings, List.of());
    }

    /** The same, through a command such as {@code nsenter} that ends by executing its arguments. */
    public LabSwitch startSwitch(String name, String settings, List<String> wrapper)
            throws IOException {
        return new LabSwitch(this, name, settings, wrapper);
    }

    /**
     * Starts a JVM, and does not wait for it.
     *
     * @param name what messages call it
     */
    public Child start(String name, Program program, List<String> arguments) throws IOException {
        return start(name, program.command(arguments));
    }

    /** Starts any command, and does not wait for it. */
    public synchronized Child start(String name, List<String> command) throws IOException {
        if (isCleared) {
            throw new IOException("cannot start " + name + ": the lab is closed");
        }
        Path output = directory().resolve(children.size() + ".out");
        Path errors = directory().resolve(children.size() + ".err");
        Process process = janitor.start(command, output, errors);
        var child = new Child(name, process, output, errors);
        children.add(child);
        return child;
    }

    /** Whether a child has ended badly without being told to end. */
    public boolean hasFailedChild() {
        return children().stream().anyMatch(Child::hasFailed);
    }

    /** Throws, with that child's standard error, if {@link #hasFailedChild}. */
    public void checkChildren() throws IOException {
        for (Child child : children()) {
            if (child.hasFailed()) {
                throw child.failure("ended with status " + child.process().exitValue());
            }
        }
    }

    /** Runs a task. If it fails and a child has too, the message tells of both. */
    public <T> T watch(Task<T> task) throws IOException {
        T result;
        try {
            result = task.run();
        } catch (IOException symptom) {
            try {
                checkChildren();
            } catch (IOException cause) {
                throw new IOException(symptom.getMessage() + "\n" + cause.getMessage(), symptom);
            }
            throw symptom;
        }
        checkChildren();
        return result;
    }

    /**
     * Kills the children and removes the directory. Like {@link System#exit}, it never returns once
     * the JVM is ending, so that Ctrl-C is not reported as the failure of a child.
     */
    @Override
    public void close() {
        clear();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException _) {
            while (true) {
                LockSupport.park();
            }
        }
    }

    private synchronized List<Child> children() {
        return List.copyOf(children);
    }

    /**
     * What {@link #close} does, for a shutdown hook. The children's state goes with the directory,
     * so they have nothing to save.
     */
    public synchronized void clear() {
        if (!isCleared) {
            isCleared = true;
            for (Child child : children) {
                child.kill();
                janitor.forget(child.process());
            }
            janitor.finish();
        }
    }
}

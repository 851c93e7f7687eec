package io.ubswitch.daemon.commit;

import io.ubswitch.config.SwitchConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a daemon is started with.
 *
 * @param path where {@code file} can be read again; empty if it came from a pipe or a program
 * @param droppedPorts to be taken out of the stored config
 */
public record Startup(SwitchConfig file, Optional<Path> path, List<String> droppedPorts) {}

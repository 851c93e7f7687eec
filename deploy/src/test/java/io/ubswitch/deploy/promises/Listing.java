package io.ubswitch.deploy.promises;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/** A file with one promise on each line. Regenerating adds lines, and never takes one away. */
record Listing(Path file, boolean regenerates) {
    static final Path DIRECTORY = Path.of(System.getProperty("ubswitch.home"), "deploy/promises");

    static Listing named(String name) {
        return new Listing(DIRECTORY.resolve(name), Boolean.getBoolean("ubswitch.regenerate"));
    }

    void check(Collection<String> product) throws IOException {
        var listed = new TreeSet<>(Files.readAllLines(file));
        if (regenerates) {
            listed.addAll(product);
            Files.write(file, listed);
        }
        assertThat(without(listed, product))
                .as("promises in %s that are broken; if that is meant, delete their lines", file)
                .isEmpty();
        assertThat(without(product, listed))
                .as("additions that %s lacks; run deploy/promises/regenerate", file)
                .isEmpty();
    }

    private static List<String> without(Collection<String> lines, Collection<String> others) {
        return lines.stream().filter(line -> !others.contains(line)).toList();
    }
}

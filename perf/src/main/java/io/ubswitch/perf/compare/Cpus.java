package io.ubswitch.perf.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where things run.
 *
 * @param client that of the generator, or of the side that leads
 * @param server that of the device under load, or of the other side
 * @param third that of a switch between two endpoints; without it, that switch shares the two
 */
record Cpus(int client, int server, OptionalInt third) {
    static Cpus of(List<Integer> numbers) {
        OptionalInt third =
                numbers.size() > 2 ? OptionalInt.of(numbers.get(2)) : OptionalInt.empty();
        return new Cpus(numbers.get(0), numbers.get(1), third);
    }

    /** Those that this process may use. */
    static List<Integer> allowed() throws IOException {
        return parseList(Machine.field(Path.of("/proc/self/status"), "Cpus_allowed_list"));
    }

    /** Reads the kernel's form, such as {@code 0-2,5}. */
    static List<Integer> parseList(String list) {
        List<Integer> numbers = new ArrayList<>();
        for (String range : list.split(",", -1)) {
            String[] ends = range.split("-", -1);
            int last = Integer.parseInt(ends[ends.length - 1]);
            IntStream.rangeClosed(Integer.parseInt(ends[0]), last).forEach(numbers::add);
        }
        return numbers;
    }

    List<Integer> pair() {
        return List.of(client, server);
    }

    List<Integer> ofMiddleSwitch() {
        return third.isPresent() ? List.of(third.getAsInt()) : pair();
    }

    List<Integer> all() {
        return IntStream.concat(IntStream.of(client, server), third.stream()).boxed().toList();
    }

    static String format(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}

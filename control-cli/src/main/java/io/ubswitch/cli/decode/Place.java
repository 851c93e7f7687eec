package io.ubswitch.cli.decode;

import org.jspecify.annotations.Nullable;

/**
 * Where some input came from.
 *
 * @param file null for standard input and for arguments
 * @param line from 1, or an argument's position; 0 stands for the whole input
 */
record Place(@Nullable String file, long line, boolean isArgument) {
    static Place line(@Nullable String file, long line) {
        return new Place(file, line, false);
    }

    static Place wholeFile(@Nullable String file) {
        return line(file, 0);
    }

    static Place argument(int position) {
        return new Place(null, position, true);
    }

    /** In words, with nothing that a terminal would act on. */
    String describe() {
        if (file == null) {
            return line == 0 ? "standard input" : (isArgument ? "argument " : "line ") + line;
        }
        String name = file.replaceAll("\\p{Cc}", "?");
        return line == 0 ? name : name + ", line " + line;
    }
}

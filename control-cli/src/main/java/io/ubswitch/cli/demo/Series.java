package io.ubswitch.cli.demo;

/**
 * Passes of one shape. In a pass, each operation moves every block once.
 *
 * @param depth how many blocks are on their way at a time
 * @param warmUpPasses passes that are verified but not timed, while the JIT compiler works
 */
record Series(int blockBytes, int blocks, int depth, int warmUpPasses, int timedPasses) {
    int passBytes() {
        return blockBytes * blocks;
    }
}

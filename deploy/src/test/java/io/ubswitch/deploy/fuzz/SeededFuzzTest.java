package io.ubswitch.deploy.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every fuzz target on its seeds, and on a few seeded changes of them. */
class SeededFuzzTest {
    static Set<String> targets() {
        return Targets.ALL.keySet();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("targets")
    void seedsAreAcceptedAndChangedOnesBreakNothing(String name, @TempDir Path scratch)
            throws Exception {
        try (FuzzTarget target = Targets.ALL.get(name).open(scratch)) {
            List<byte[]> seeds = target.seeds();
            for (int i = 0; i < seeds.size(); i++) {
                assertThat(accepts(target, seeds.get(i))).as("seed %d is accepted", i).isTrue();
            }
            var random = new Random(1);
            int refused = 0;
            for (int i = 0; i < target.quickCases(); i++) {
                refused += accepts(target, changed(seeds.get(i % seeds.size()), random)) ? 0 : 1;
            }
            assertThat(refused).as("refused inputs").isPositive();
        }
    }

    private static boolean accepts(FuzzTarget target, byte[] input) {
        try {
            return target.accepts(input);
        } catch (Exception | AssertionError e) {
            throw new AssertionError("failed on " + HexFormat.of().formatHex(input), e);
        }
    }

    private static byte[] changed(byte[] seed, Random random) {
        byte[] input =
                Arrays.copyOf(
                        seed,
                        random.nextInt(4) == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
            input[random.nextInt(input.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        }
        return input;
    }
}

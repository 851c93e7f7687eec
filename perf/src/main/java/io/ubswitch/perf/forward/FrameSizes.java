package io.ubswitch.perf.forward;

import io.ubswitch.wire.link.Lph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** The lengths that frames have, headers included, and how often each comes. */
public record FrameSizes(List<Share> shares) {
    /** A length, and its part of the frames. */
    public record Share(int bytes, int weight) {}

    /** The simple Internet mix, with a mean of 354 bytes. */
    public static final FrameSizes IMIX =
            new FrameSizes(List.of(new Share(64, 7), new Share(576, 4), new Share(1500, 1)));

    static final int MIN_BYTES = 32;
    static final int MAX_BYTES = Lph.MAX_FRAME_LENGTH;
    static final int MAX_TOTAL_WEIGHT = 100_000;

    /** Long enough that a branch predictor does not learn the order. */
    private static final int MIN_SEQUENCE = 16_384;

    public FrameSizes {
        shares = List.copyOf(shares);
    }

    public static FrameSizes of(int bytes) {
        return new FrameSizes(List.of(new Share(bytes, 1)));
    }

    public double meanBytes() {
        return shares.stream().mapToDouble(share -> (double) share.bytes * share.weight).sum()
                / totalWeight();
    }

    int maxBytes() {
        return shares.stream().mapToInt(Share::bytes).max().orElseThrow();
    }

    /** Lengths in exactly these proportions, shuffled the same way in every run. */
    int[] sequence() {
        int rounds = shares.size() == 1 ? 1 : Math.ceilDiv(MIN_SEQUENCE, totalWeight());
        List<Integer> lengths = new ArrayList<>();
        for (Share share : shares) {
            lengths.addAll(Collections.nCopies(rounds * share.weight, share.bytes));
        }
        Collections.shuffle(lengths, new Random(0));
        return lengths.stream().mapToInt(Integer::intValue).toArray();
    }

    /** As {@code --mix} takes it. */
    public String describe() {
        return shares.stream()
                .map(share -> share.bytes + ":" + share.weight)
                .collect(Collectors.joining(","));
    }

    private int totalWeight() {
        return shares.stream().mapToInt(Share::weight).sum();
    }
}

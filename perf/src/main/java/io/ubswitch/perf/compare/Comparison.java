package io.ubswitch.perf.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The product beside one peer, in one figure.
 *
 * @param peer null if the goal has none
 * @param isJudged false for a peer that is only shown
 */
record Comparison(RowResult result, Goal goal, @Nullable Entrant peer, boolean isJudged) {
    private static final String NONE = "-";

    Optional<Spread> ours() {
        return result.figure(Entrant.UBSWITCH, goal.metric());
    }

    Optional<Spread> theirs() {
        return Optional.ofNullable(peer).flatMap(it -> result.figure(it, goal.metric()));
    }

    Optional<Spread> ratio() {
        return Optional.ofNullable(peer).flatMap(it -> result.ratio(it, goal.metric()));
    }

    Optional<Spread> ourCpu() {
        return result.figure(Entrant.UBSWITCH, Metric.CPU);
    }

    Optional<Spread> theirCpu() {
        return Optional.ofNullable(peer).flatMap(it -> result.figure(it, Metric.CPU));
    }

    /** The median decides. Empty if there is nothing to judge. */
    Optional<Boolean> isMet() {
        long lostFrames = result.lostFrames(Entrant.UBSWITCH);
        return (peer == null ? ours() : ratio())
                .filter(_ -> isJudged)
                .map(spread -> goal.isMet(spread.median(), lostFrames));
    }

    static List<String> headings(String first) {
        return List.of(
                first, "ubswitch", "Beside", "Peer", "Ratio", "Target", "Met", "CPU ns per frame");
    }

    /** The texts under the {@link #headings}. */
    List<String> cells(String first) {
        Metric metric = goal.metric();
        String ours = ours().map(it -> metric.format(it.median())).orElse(NONE);
        if (peer == null && ours().isPresent()) {
            Spread spread = ours().get();
            ours +=
                    " (%s to %s)"
                            .formatted(Spread.digits(spread.min()), Spread.digits(spread.max()));
        }
        return List.of(
                metric.qualify(first),
                ours,
                peer == null ? NONE : peer.label(),
                theirs().map(it -> metric.format(it.median())).orElse(NONE),
                ratio().map(Spread::format).orElse(NONE),
                isJudged ? goal.describe() : NONE,
                verdict(),
                ourCpu().isEmpty() ? NONE : median(ourCpu()) + " / " + median(theirCpu()));
    }

    private String verdict() {
        List<String> doubts = new ArrayList<>();
        if (result.isDisturbed()) {
            doubts.add("disturbed");
        }
        if (result.isGeneratorBound(Entrant.UBSWITCH)
                || (peer != null && result.isGeneratorBound(peer))) {
            doubts.add("generator-bound");
        }
        String doubt = doubts.isEmpty() ? "" : " (" + String.join(", ", doubts) + ")";
        return isMet().map(isMet -> (isMet ? "yes" : "no") + doubt)
                .orElse(isJudged ? "not measured" : NONE);
    }

    private static String median(Optional<Spread> spread) {
        return spread.map(it -> Spread.digits(it.median())).orElse(NONE);
    }
}

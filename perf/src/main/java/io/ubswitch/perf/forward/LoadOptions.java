package io.ubswitch.perf.forward;

import static io.ubswitch.perf.cli.Arguments.forbid;
import static io.ubswitch.perf.cli.Arguments.inRange;
import static io.ubswitch.perf.cli.Arguments.refusal;

import io.ubswitch.config.Values;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.perf.cli.Arguments;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The flags that say which frames are offered, and how fast. */
final class LoadOptions {
    static final long MAX_RATE = 1_000_000_000;

    private static final int MAX_WINDOW = 1 << 24;
    private static final int MAX_FLOWS = 1 << 20;
    private static final String IMIX = "imix";

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-s", "--size"},
            paramLabel = "BYTES",
            split = ",",
            converter = Arguments.Size.class,
            description =
                    "Frame lengths, headers included; each is measured by itself. Default: 64.")
    private @Nullable List<Long> sizes;

    @Option(
            names = "--mix",
            paramLabel = "MIX",
            arity = "0..1",
            fallbackValue = IMIX,
            description =
                    "Mix lengths by weight, as BYTES:WEIGHT,... Alone it means imix, which is"
                            + " 64:7,576:4,1500:1.")
    private @Nullable String mix;

    @Option(
            names = "--flows",
            paramLabel = "N",
            description =
                    "How many flows the frames take in turn. Default: as many as the destinations"
                            + " or the lanes.")
    private @Nullable Integer flows;

    @Option(
            names = "--destinations",
            paramLabel = "N",
            description = "How many consecutive CNAs the flows go to. Default: 1.")
    private int destinations = 1;

    @Option(
            names = "--lanes",
            paramLabel = "N",
            description = "How many VLs the flows use; 16 is all. Default: 1.")
    private int lanes = 1;

    @Option(
            names = "--window",
            paramLabel = "FRAMES",
            converter = Arguments.Count.class,
            description = "The most frames in flight. Default: 256, or no limit with --rate.")
    private @Nullable Long window;

    @Option(
            names = "--ping",
            description = "Send each frame when the last has arrived, as --window 1 does.")
    private boolean pings;

    @Option(
            names = "--rate",
            paramLabel = "FRAMES",
            converter = Arguments.Count.class,
            description =
                    "Frames to send each second; with --search, the most to try. Default: as many"
                            + " as the window allows.")
    private @Nullable Long rate;

    @Option(
            names = "--burst",
            paramLabel = "FRAMES",
            description =
                    "How many frames of a rate are due together. Default: 1; with --search, what"
                            + " one GSO message holds.")
    private @Nullable Integer burst;

    /** One load for each row of the results. */
    List<Load> loads() {
        inRange(command, "--destinations", destinations, 1, MAX_FLOWS);
        inRange(command, "--lanes", lanes, 1, LinkSettings.MAX_LANES);
        int fewestFlows = Math.max(destinations, lanes);
        if (flows != null && inRange(command, "--flows", flows, 1, MAX_FLOWS) < fewestFlows) {
            throw refusal(
                    command,
                    "a flow keeps to one destination and one lane; use --flows %d or more"
                            .formatted(fewestFlows));
        }
        int flowCount = flows == null ? fewestFlows : flows;
        int inFlight = window();
        long perSecond =
                rate == null ? Load.UNPACED : inRange(command, "--rate", rate, 1, MAX_RATE);
        int together = burst == null ? 1 : (int) inRange(command, "--burst", burst, 1, MAX_WINDOW);
        return frameSizes().stream()
                .map(
                        each ->
                                new Load(
                                        each,
                                        flowCount,
                                        destinations,
                                        lanes,
                                        inFlight,
                                        perSecond,
                                        together))
                .toList();
    }

    private int window() {
        if (pings) {
            forbid(
                    command,
                    "sets the pace, and so does --ping; give one of them",
                    "--window",
                    "--rate");
            return 1;
        }
        if (window != null) {
            return (int) inRange(command, "--window", window, 1, MAX_WINDOW);
        }
        return rate == null ? Load.DEFAULT_WINDOW : Load.NO_WINDOW;
    }

    private List<FrameSizes> frameSizes() {
        if (mix != null) {
            forbid(command, "and --mix both choose the sizes; give one of them", "-s");
            return List.of(mix.strip().equalsIgnoreCase(IMIX) ? FrameSizes.IMIX : parseMix(mix));
        }
        if (sizes == null) {
            return List.of(FrameSizes.of(64));
        }
        if (sizes.isEmpty()) {
            throw refusal(command, "-s names no size");
        }
        return sizes.stream().map(bytes -> FrameSizes.of(length("-s", bytes))).toList();
    }

    private FrameSizes parseMix(String text) {
        List<FrameSizes.Share> shares = new ArrayList<>();
        long totalWeight = 0;
        try {
            for (String part : text.split(",", -1)) {
                String[] fields = part.split(":", 2);
                int bytes = length("--mix size", new Arguments.Size().convert(fields[0]));
                int weight = fields.length == 1 ? 1 : Arguments.smallCount(fields[1]);
                totalWeight +=
                        inRange(command, "--mix weight", weight, 1, FrameSizes.MAX_TOTAL_WEIGHT);
                shares.add(new FrameSizes.Share(bytes, weight));
            }
        } catch (TypeConversionException _) {
            throw refusal(
                    command,
                    "--mix %s is not a mix; use imix, or sizes with whole weights such as 64:7,4200:1"
                            .formatted(Values.quote(text)));
        }
        inRange(command, "--mix total weight", totalWeight, 1, FrameSizes.MAX_TOTAL_WEIGHT);
        return new FrameSizes(shares);
    }

    private int length(String flag, long bytes) {
        return (int) inRange(command, flag, bytes, FrameSizes.MIN_BYTES, FrameSizes.MAX_BYTES);
    }
}

package io.ubswitch.config;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A port's {@code faults} as keys and values, the same in the file, commands and the journal. */
public final class FaultKeys {
    public static final List<String> KEYS =
            List.of("layer", "loss", "duplicate", "reorder", "corrupt", "delay", "seed");

    private static final String DATAGRAMS = "datagram";
    private static final String FRAMES = "frame";
    private static final Duration MAX_DELAY = Duration.ofSeconds(10);
    private static final int PPM_DIGITS_IN_A_PERCENT = 4;
    private static final Pattern PERCENT =
            Pattern.compile("([0-9]{1,3}(?:\\.[0-9]{0,20})?|\\.[0-9]{1,20}) *%|0");

    private FaultKeys() {}

    static FaultConfig read(Fields fields, boolean portHasLink) {
        var config =
                new FaultConfig(
                        fields.value("layer", text -> isUnderLink(text, portHasLink)).orElse(false),
                        fields.value("loss", FaultKeys::ppm).orElse(0),
                        fields.value("duplicate", FaultKeys::ppm).orElse(0),
                        fields.value("reorder", FaultKeys::ppm).orElse(0),
                        fields.value("corrupt", FaultKeys::ppm).orElse(0),
                        fields.value("delay", FaultKeys::delay).orElse(Duration.ZERO),
                        fields.value("seed", text -> Values.integer(text, 0, Integer.MAX_VALUE))
                                .orElse(FaultConfig.DEFAULT_SEED));
        return config.injectsAny() ? config : FaultConfig.NONE;
    }

    /** Says why a link could not stay up with these faults, if it could not. */
    public static Optional<String> conflict(FaultConfig config, LinkConfig link) {
        if (!config.outlasts(link)) {
            return Optional.empty();
        }
        return Optional.of(
                "a delay of %s under the link is not less than its link-timeout of %s; raise that at both ends, or use layer frame"
                        .formatted(
                                Quantity.DURATION.format(config.delay().toNanos()),
                                Quantity.DURATION.format(link.timeout().toNanos())));
    }

    /** The faults that are on, with their layer and seed; empty if none is. */
    public static Map<String, Object> write(FaultConfig config) {
        Map<String, Object> tree = new LinkedHashMap<>();
        if (config.injectsAny()) {
            tree.put("layer", config.isUnderLink() ? DATAGRAMS : FRAMES);
            putChance(tree, "loss", config.lossPpm());
            putChance(tree, "duplicate", config.duplicatePpm());
            putChance(tree, "reorder", config.reorderPpm());
            putChance(tree, "corrupt", config.corruptPpm());
            if (config.delay().isPositive()) {
                tree.put("delay", Quantity.DURATION.format(config.delay().toNanos()));
            }
            tree.put("seed", config.seed());
        }
        return tree;
    }

    /** For messages: "layer frame, loss 5%, seed 1", or "none". */
    public static String describe(FaultConfig config) {
        return config.injectsAny()
                ? write(config).entrySet().stream()
                        .map(entry -> entry.getKey() + " " + entry.getValue())
                        .collect(Collectors.joining(", "))
                : "none";
    }

    private static void putChance(Map<String, Object> tree, String key, int ppm) {
        if (ppm > 0) {
            BigDecimal percent = BigDecimal.valueOf(ppm, PPM_DIGITS_IN_A_PERCENT);
            tree.put(key, percent.stripTrailingZeros().toPlainString() + "%");
        }
    }

    private static boolean isUnderLink(String text, boolean portHasLink) {
        boolean isUnderLink = Values.choice(text, FRAMES, DATAGRAMS).equals(DATAGRAMS);
        if (isUnderLink && !portHasLink) {
            throw new InvalidValueException(
                    text, "lies under the link, and this type of port has none; use " + FRAMES);
        }
        return isUnderLink;
    }

    /** The sign is required, since 0.5 could be half or a two-hundredth. */
    private static int ppm(String text) {
        Matcher match = PERCENT.matcher(text);
        if (match.matches()) {
            BigDecimal ppm =
                    new BigDecimal(match.group(1) == null ? "0" : match.group(1))
                            .movePointRight(PPM_DIGITS_IN_A_PERCENT);
            int rounded = ppm.setScale(0, RoundingMode.HALF_UP).intValueExact();
            if (rounded <= 1_000_000 && (rounded > 0 || ppm.signum() == 0)) {
                return rounded;
            }
        }
        throw new InvalidValueException(
                text, "is not a percentage; use 0, or 0.0001% to 100% with the % sign");
    }

    private static Duration delay(String text) {
        return text.equals("0")
                ? Duration.ZERO
                : Duration.ofNanos(Quantity.DURATION.parse(text, 0, MAX_DELAY.toNanos()));
    }
}

package io.ubswitch.lab.read;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.link.LinkSettings;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns a scenario's network_attribute.txt into settings, and lists what has no meaning here. */
final class Attributes {
    private static final Pattern LINE =
            Pattern.compile(
                    "(?i)(?:default|global|value)\\s+(?:ns3::)?(\\S+)\\s+[\"“”']?(.*?)[\"“”']?(?:\\s+#[^\"]*)?");
    private static final int FLIT_BYTES = 20;

    private record Entry(int line, String name, String value) {}

    private final Draft draft;
    private final Mistakes mistakes;

    /** By the name in lower case. What has been used is taken out. */
    private final Map<String, Entry> unused = new LinkedHashMap<>();

    private Path file = Path.of("");
    private long bitsPerSecond = Draft.USUAL_RATE;
    private long linkDelayNs;
    private long forwardDelayNs;
    private boolean isMultiPath;
    private boolean hasFaults;

    Attributes(Draft draft, Mistakes mistakes) {
        this.draft = draft;
        this.mistakes = mistakes;
    }

    void read(Path attributeFile) throws ConfigException {
        file = attributeFile;
        List<String> lines = Files.exists(file) ? Csv.linesOf(file) : List.of();
        for (int index = 0; index < lines.size(); index++) {
            String text = lines.get(index).strip();
            Matcher match = LINE.matcher(text);
            if (match.matches()) {
                unused.put(
                        match.group(1).toLowerCase(Locale.ROOT),
                        new Entry(index + 1, match.group(1), match.group(2).strip()));
            } else if (!text.isEmpty() && !text.startsWith("#") && !text.startsWith("//")) {
                mistakes.add(
                        file,
                        index + 1,
                        Values.quote(text)
                                + " is not a setting; write 'default ns3::Class::Name \"value\"' or"
                                + " 'global NAME \"value\"'");
            }
        }
        bitsPerSecond = take("UbPort::UbDataRate", Amounts::rate).orElse(bitsPerSecond);
        linkDelayNs = take("UbLink::Delay", Amounts::delay).orElse(0L);
        forwardDelayNs = take("UbSwitchAllocator::AllocationTime", Amounts::delay).orElse(0L);
        isMultiPath = isOn("UbApp::EnableMultiPath");
        hasFaults = isOn("UB_FAULT_ENABLE");
        readPathChoice();
        readFlowControl();
        readScheduler();
        readTransport();
        unused.values().forEach(entry -> draft.ignored.add(entry.name()));
    }

    /** That of a link whose row gives none, like the delays. */
    long bitsPerSecond() {
        return bitsPerSecond;
    }

    long linkDelayNs() {
        return linkDelayNs;
    }

    long forwardDelayNs() {
        return forwardDelayNs;
    }

    boolean isMultiPath() {
        return isMultiPath;
    }

    boolean hasFaults() {
        return hasFaults;
    }

    private void readPathChoice() {
        copy("UbTransportChannel::UsePacketSpray", Settings.SPRAY);
        copy("UbLdstApi::UsePacketSpray", Settings.ACCESS_SPRAY);
        boolean appKeepsShort = take("UbApp::UseShortestPaths", Values::flag).orElse(true);
        boolean channelKeepsShort =
                take("UbTransportChannel::UseShortestPaths", Values::flag).orElse(true);
        set(Settings.DETOURS, !appKeepsShort || !channelKeepsShort);
        set(
                Settings.ACCESS_DETOURS,
                !take("UbLdstApi::UseShortestPaths", Values::flag).orElse(true));
        set(Settings.ADAPTIVE, is("UbRoutingProcess::RoutingAlgorithm", "ADAPTIVE", "HASH"));
    }

    private void readFlowControl() {
        String name = "UbSwitch::FlowControl";
        String kind =
                take(
                                name,
                                text ->
                                        text.toUpperCase(Locale.ROOT).startsWith("PFC")
                                                ? "PFC"
                                                : Values.choice(
                                                        text, "CBFC", "CBFC_SHARED", "NONE"))
                        .orElse("CBFC");
        switch (kind) {
            case "CBFC_SHARED" -> set(Settings.FLOW_CONTROL, Settings.FlowControl.SHARED);
            case "NONE" -> set(Settings.FLOW_CONTROL, Settings.FlowControl.NONE);
            case "PFC" -> draft.ignored.add(name + " (credits take the place of pause frames)");
            default -> {}
        }
        copy("UB_VL_NUM", Settings.LANES);
        Optional<Integer> cells =
                kind.startsWith("CBFC")
                        ? take("UbPort::CbfcInitCreditCell", Amounts::count)
                        : Optional.empty();
        if (cells.isPresent()) {
            double bytes =
                    (double) cells.get()
                            * take("UbPort::CbfcFlitsPerCell", Amounts::count).orElse(8)
                            * take("UbPort::CbfcFlitLenByte", Amounts::count).orElse(FLIT_BYTES);
            set(
                    Settings.BUFFER,
                    Math.clamp(
                            (long) bytes, LinkSettings.MIN_LANE_BYTES, Settings.MAX_BUFFER_BYTES));
        }
    }

    /** Only the ratios of the quanta carry over. */
    private void readScheduler() {
        if (!is("UbSwitch::VlScheduler", "DWRR", "SP")) {
            return;
        }
        set(Settings.SCHEDULER, Settings.Scheduler.WEIGHTED);
        Map<Integer, Integer> quanta =
                new TreeMap<>(
                        take(
                                        "UbDwrrAllocator::VlQuantums",
                                        text -> Settings.byLane(text, Integer.MAX_VALUE))
                                .orElse(Map.of()));
        take("UbDwrrAllocator::DefaultQuantum", text -> Values.integer(text, 1, Integer.MAX_VALUE))
                .ifPresent(
                        usual ->
                                IntStream.range(0, LinkSettings.MAX_LANES)
                                        .forEach(lane -> quanta.putIfAbsent(lane, usual)));
        double largest = quanta.values().stream().max(Integer::compare).orElse(1);
        int divisor =
                quanta.values().stream()
                        .map(BigInteger::valueOf)
                        .reduce(BigInteger.ZERO, BigInteger::gcd)
                        .intValue();
        double unit = Math.max(divisor, largest / Settings.MAX_WEIGHT);
        quanta.replaceAll((_, bytes) -> (int) Math.max(1, Math.round(bytes / unit)));
        set(Settings.WEIGHTS, quanta);
    }

    /** Loss is repaired unless the file says otherwise. */
    private void readTransport() {
        if (take("UbTransportChannel::EnableRetrans", Values::flag).orElse(true)) {
            boolean isSelective =
                    is("UbTransportChannel::RetransmissionMode", "SELECTIVE", "GBN", "GO_BACK_N");
            set(
                    Settings.RETRANSMISSION,
                    isSelective ? Settings.Repair.SELECTIVE : Settings.Repair.GO_BACK_N);
            copy("UbTransportChannel::InitialRTO", Settings.RETRY_TIMEOUT);
        } else {
            set(Settings.RETRANSMISSION, Settings.Repair.OFF);
        }
        if (isOn("UB_CC_ENABLED")) {
            set(
                    Settings.CONGESTION,
                    take("UB_CC_ALGO", Settings.CONGESTION.parser())
                            .orElse(Settings.Congestion.CAQM));
        }
        takeIfKnown("UbLdstThread::LoadResponseSize", Settings.LOAD_SIZE.parser())
                .ifPresent(bytes -> set(Settings.LOAD_SIZE, bytes));
        takeIfKnown("UbLdstThread::StoreRequestSize", Settings.STORE_SIZE.parser())
                .ifPresent(bytes -> set(Settings.STORE_SIZE, bytes));
    }

    private boolean isOn(String name) {
        return take(name, Values::flag).orElse(false);
    }

    /** Whether it has the first of its known values. */
    private boolean is(String name, String... values) {
        return takeIfKnown(name, text -> Values.choice(text, values))
                .filter(values[0]::equals)
                .isPresent();
    }

    /** For a setting that may have values which mean nothing here. */
    private <T> Optional<T> takeIfKnown(String name, Function<String, T> parser) {
        return take(name, Function.identity())
                .flatMap(
                        text -> {
                            try {
                                return Optional.of(parser.apply(text));
                            } catch (InvalidValueException e) {
                                draft.ignored.add(name + " (" + e.getMessage() + ")");
                                return Optional.empty();
                            }
                        });
    }

    private <T> void copy(String name, Settings.Key<T> key) {
        take(name, key.parser()).ifPresent(value -> set(key, value));
    }

    private <T> void set(Settings.Key<T> key, T value) {
        draft.settings = draft.settings.with(key, value);
    }

    private <T> Optional<T> take(String name, Function<String, T> parser) {
        Entry entry = unused.remove(name.toLowerCase(Locale.ROOT));
        if (entry == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(parser.apply(entry.value()));
        } catch (InvalidValueException e) {
            mistakes.add(file, entry.line(), name + ": " + e.getMessage());
            return Optional.empty();
        }
    }
}

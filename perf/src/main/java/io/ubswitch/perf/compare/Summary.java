package io.ubswitch.perf.compare;

import io.ubswitch.cli.output.Table;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results in words and columns. */
final class Summary {
    private Summary() {}

    /** For a terminal. */
    static String of(List<RowResult> results) {
        var table = new Table(Comparison.headings("Row").toArray(String[]::new));
        for (RowResult result : results) {
            for (Comparison comparison : result.comparisons()) {
                table.row(comparison.cells(result.row().name()).toArray());
            }
        }
        var text = new StringBuilder(table + "\n");
        Stream.concat(method(results).stream(), remarks(results).stream())
                .forEach(line -> text.append(line).append('\n'));
        return text.toString();
    }

    /** Where and how the figures were taken. Saved results may come from several runs. */
    static List<String> method(List<RowResult> results) {
        List<RowResult> measured = results.stream().filter(it -> !it.rounds().isEmpty()).toList();
        if (measured.isEmpty()) {
            return List.of();
        }
        String machines = distinct(measured.stream().map(RowResult::machine), "; ");
        String peers = distinct(measured.stream().flatMap(Summary::versions), ", ");
        String rounds = range(measured, result -> result.keptRounds().size());
        String seconds = range(measured, RowResult::turnSeconds);
        return List.of(
                printable("Measured on " + machines + (peers.isEmpty() ? "." : "; " + peers + ".")),
                "Figures are medians of %s interleaved rounds of %s s.".formatted(rounds, seconds),
                "A ratio is ubswitch over the peer within a round, with its range. CPU time is"
                        + " ubswitch's / the peer's.");
    }

    static List<String> remarks(List<RowResult> results) {
        return results.stream()
                .filter(result -> !result.remarks().isEmpty())
                .map(result -> result.row().name() + ": " + String.join("; ", result.remarks()))
                .map(Summary::printable)
                .toList();
    }

    private static Stream<String> versions(RowResult result) {
        return result.versions().entrySet().stream()
                .map(version -> version.getKey().label() + " " + version.getValue());
    }

    private static String range(List<RowResult> results, ToDoubleFunction<RowResult> figure) {
        Spread spread = Spread.of(results.stream().mapToDouble(figure)).orElseThrow();
        return distinct(Stream.of(spread.min(), spread.max()).map(Spread::digits), " to ");
    }

    private static String distinct(Stream<String> texts, String separator) {
        return texts.distinct().collect(Collectors.joining(separator));
    }

    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}

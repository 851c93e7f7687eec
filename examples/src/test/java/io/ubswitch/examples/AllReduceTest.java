package io.ubswitch.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.testkit.TestFabric;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllReduceTest {
    @Test
    void everyRankPrintsTheSum() throws Exception {
        String sum = "[10.0, 20.0, 30.0, 40.0, 50.0, 60.0]";

        assertThat(Output.linesOf(AllReduce::main))
                .containsExactly(
                        "rank 0: " + sum, "rank 1: " + sum, "rank 2: " + sum, "rank 3: " + sum);
    }

    @ParameterizedTest(name = "{0} ranks, {1} elements")
    @CsvSource({"2, 1", "3, 50000", "5, 3"})
    void unevenVectorsSumUnderReordering(int ranks, int length) throws Exception {
        var random = new Random(ranks);
        List<double[]> vectors =
                Stream.generate(() -> random.ints(length, 0, 1000).asDoubleStream().toArray())
                        .limit(ranks)
                        .toList();
        double[] sum = new double[length];
        Arrays.setAll(sum, i -> vectors.stream().mapToDouble(vector -> vector[i]).sum());

        try (var fabric = TestFabric.start(ranks).reorder()) {
            AllReduce.sumOn(fabric, vectors);
        }

        assertThat(vectors).allMatch(vector -> Arrays.equals(vector, sum));
    }
}

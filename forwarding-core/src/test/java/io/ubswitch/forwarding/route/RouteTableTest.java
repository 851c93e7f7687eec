package io.ubswitch.forwarding.route;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RouteTableTest {
    private static final Paths ONE = via(1);
    private static final Paths TWO = via(2);

    @Test
    void aNewVersionLeavesTheOldOneAsItWas() {
        RouteTable old = RouteTable.EMPTY.with(Prefix.cna(0x000202, 24), ONE);
        RouteTable changed = old.with(Prefix.cna(0x000202, 24), TWO);

        assertThat(old.lookupCna(0x000202)).isSameAs(ONE);
        assertThat(changed.lookupCna(0x000202)).isSameAs(TWO);
    }

    @Test
    void familiesDoNotMatchEachOther() {
        RouteTable table = RouteTable.EMPTY.with(Prefix.ipv4(0, 0), ONE);

        assertThat(table.lookupIpv4(-1)).isSameAs(ONE);
        assertThat(table.lookupCna(1)).isNull();
        assertThat(table.lookupIpv6(0, 1)).isNull();
        assertThat(table.with(Prefix.DEFAULT, TWO).lookupIpv6(0, 1)).isSameAs(TWO);
    }

    @Property(tries = 60, seed = "20261225")
    void agreesWithALinearSearchThroughAddsAndRemovals(@ForAll long seed) {
        var random = new Random(seed);
        BigInteger base = new BigInteger(128, random);
        PrefixTrie trie = PrefixTrie.EMPTY;
        Map<Prefix, Paths> model = new HashMap<>();
        List<Prefix> added = new ArrayList<>();
        for (int step = 0; step < 150; step++) {
            boolean isRemoval = step > 0 && random.nextInt(3) == 0;
            Prefix prefix =
                    isRemoval
                            ? added.get(random.nextInt(added.size()))
                            : prefix(near(base, random), random.nextInt(129));
            Paths paths = isRemoval ? null : via(step);
            added.add(prefix);
            model.compute(prefix, (_, _) -> paths);
            trie = trie.with(prefix.high(), prefix.low(), prefix.length(), paths);

            BigInteger address = near(base, random);
            assertThat(trie.lookup(address.shiftRight(64).longValue(), address.longValue()))
                    .isSameAs(longestMatch(model, address));
        }
        for (Prefix prefix : added) {
            trie = trie.with(prefix.high(), prefix.low(), prefix.length(), null);
        }
        assertThat(trie.isEmpty()).isTrue();
    }

    private static Paths via(int port) {
        return new Paths(List.of(new Paths.Path(port, 1, 1)));
    }

    private static BigInteger near(BigInteger base, Random random) {
        return base.xor(new BigInteger(random.nextInt(129), random));
    }

    private static Prefix prefix(BigInteger address, int length) {
        BigInteger kept = address.shiftRight(128 - length).shiftLeft(128 - length);
        return new Prefix(
                Prefix.Family.IPV6, kept.shiftRight(64).longValue(), kept.longValue(), length);
    }

    private static Paths longestMatch(Map<Prefix, Paths> model, BigInteger address) {
        return model.keySet().stream()
                .filter(prefix -> prefix(address, prefix.length()).equals(prefix))
                .max(Comparator.comparingInt(Prefix::length))
                .map(model::get)
                .orElse(null);
    }
}

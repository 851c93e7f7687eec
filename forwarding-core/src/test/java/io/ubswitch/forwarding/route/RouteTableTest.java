package io.ubswitch.forwarding.route;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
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

    @Test
    void aLargeTableAnswersTheSameWithItsIndexThroughChanges() {
        var random = new Random(1);
        List<Prefix> added = new ArrayList<>();
        RouteTable plain = RouteTable.EMPTY;
        RouteTable indexed = RouteTable.EMPTY;
        for (int step = 0; step < 12_000; step++) {
            int length = random.nextInt(8) == 0 ? random.nextInt(1, 25) : random.nextInt(22, 33);
            int address = (random.nextInt() & 0x83FF_FFFF) & (-1 << (32 - length));
            boolean isRemoval = step > 0 && random.nextInt(5) == 0;
            added.add(
                    step % 2 == 0
                            ? Prefix.ipv4(address, length)
                            : Prefix.cna(address >>> 8, Math.min(length, 24)));
            Prefix prefix = isRemoval ? added.get(random.nextInt(step)) : added.getLast();
            plain = plain.with(prefix, isRemoval ? null : via(step));
            if (step % 500 == 0) {
                indexed = plain.indexedAfter(indexed);
                for (Prefix each : added) {
                    int near = (int) (each.high() >>> 32) ^ random.nextInt(1 << random.nextInt(14));
                    assertThat(indexed.lookupIpv4(near)).isSameAs(plain.lookupIpv4(near));
                    assertThat(indexed.lookupCna(near >>> 8)).isSameAs(plain.lookupCna(near >>> 8));
                }
            }
        }
        assertThat(indexed.isLarge()).isTrue();
        assertThat(added).anyMatch(indexedBy(indexed.cna)).anyMatch(indexedBy(indexed.ipv4));
        for (Prefix prefix : added) {
            plain = plain.with(prefix, null);
        }
        assertThat(plain.isLarge()).isFalse();
    }

    private static Predicate<Prefix> indexedBy(RouteTable.Family family) {
        return prefix -> family.index().lookup(prefix.high()) != null;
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

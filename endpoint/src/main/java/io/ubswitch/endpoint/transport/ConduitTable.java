package io.ubswitch.endpoint.transport;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An endpoint's conduits by peer and profile, within its limits. */
final class ConduitTable<U extends ConduitUser> {
    private final IntMap<List<Conduit<U>>> byPeer = new IntMap<>();
    private int size;
    private int channels;

    @Nullable Conduit<U> find(int peerCna, long key) {
        List<Conduit<U>> conduits = byPeer.get(peerCna);
        for (int i = 0; conduits != null && i < conduits.size(); i++) {
            if (conduits.get(i).key == key) {
                return conduits.get(i);
            }
        }
        return null;
    }

    List<Conduit<U>> to(int peerCna) {
        List<Conduit<U>> conduits = byPeer.get(peerCna);
        return conduits == null ? List.of() : List.copyOf(conduits);
    }

    List<Conduit<U>> all() {
        return byPeer.values().stream().flatMap(List::stream).toList();
    }

    void add(Conduit<U> conduit) {
        List<Conduit<U>> conduits = byPeer.get(conduit.peerCna());
        if (conduits == null) {
            conduits = new ArrayList<>(1);
            byPeer.put(conduit.peerCna(), conduits);
        }
        conduits.add(conduit);
        size++;
        channels += conduit.profile().channels();
    }

    /** Returns whether there is room for one more to this peer, once some have made way. */
    boolean makeRoomFor(int peerCna, int newChannels) {
        List<Conduit<U>> own = byPeer.get(peerCna);
        if (own != null
                && own.size() == Transport.MAX_CONDUITS_PER_PEER
                && !forgetSome(List.copyOf(own))) {
            return false;
        }
        while (size == Transport.MAX_CONDUITS || channels + newChannels > Transport.MAX_CHANNELS) {
            if (!forgetSome(all())) {
                return false;
            }
        }
        return true;
    }

    /** Forgets all that hold nothing or, failing that, one that is at rest. */
    private boolean forgetSome(List<Conduit<U>> candidates) {
        int before = size;
        Conduit<U> resting = null;
        for (Conduit<U> conduit : candidates) {
            if (!conduit.isActive && conduit.isEmpty()) {
                remove(conduit);
            } else if (!conduit.isActive) {
                resting = conduit;
            }
        }
        if (size == before && resting != null) {
            resting.close(Syndrome.CHANNEL_RESET);
            remove(resting);
        }
        return size < before;
    }

    private void remove(Conduit<U> conduit) {
        List<Conduit<U>> conduits = requireNonNull(byPeer.get(conduit.peerCna()));
        conduits.remove(conduit);
        if (conduits.isEmpty()) {
            byPeer.remove(conduit.peerCna());
        }
        conduit.dispose();
        size--;
        channels -= conduit.profile().channels();
    }
}

package io.ubswitch.management.agent;

import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Outcome;

/** A node's addresses, and the rules for who may change them when. */
final class Identity {
    private final ManagedNode node;
    private final boolean isSwitch;
    private boolean isCnaFixed;
    private boolean isStarted;
    private Addresses addresses;

    /** A node that is configured with a CNA keeps it. */
    Identity(ManagedNode node, Addresses configured) {
        this.node = node;
        isSwitch = node.guid().isSwitch();
        isCnaFixed = configured.cna() != Addresses.UNASSIGNED;
        addresses = configured;
    }

    Addresses addresses() {
        return addresses;
    }

    boolean isCnaFixed() {
        return isCnaFixed;
    }

    boolean isStarted() {
        return isStarted;
    }

    /**
     * For a switch whose config has changed. Without a CNA of its own it waits for the manager's.
     */
    void configureCna(int cna) {
        isCnaFixed = cna != Addresses.UNASSIGNED;
        addresses = addresses.withCna(cna);
        node.useAddresses(addresses);
    }

    /** An endpoint's program has told its peers its addresses, so all of them stay. */
    void change(Addresses wanted) throws Refusal {
        if (wanted.equals(addresses)) {
            return;
        }
        Refusal.unless(
                !isCnaFixed || (isSwitch && wanted.cna() == addresses.cna()),
                Outcome.PERMISSION_LACKING);
        addresses = wanted;
        if (isSwitch) {
            node.useAddresses(addresses);
        }
    }

    void start() throws Refusal {
        if (!isSwitch && !isCnaFixed) {
            Refusal.unless(
                    addresses.cna() != Addresses.UNASSIGNED
                            && addresses.upi() != Addresses.UNASSIGNED,
                    Outcome.BAD_PARAMETER);
            isCnaFixed = true;
            node.useAddresses(addresses);
        }
        isStarted = true;
    }
}

package io.ubswitch.wire.link;

/** A run of flits is damaged. The message says how and where, and is fit for the user. */
public final class FlitException extends Exception {
    private static final long serialVersionUID = 1;

    /** What is wrong with a block. */
    public enum Damage {
        TRUNCATED("is cut short or missing; a flit has 20 bytes"),
        RESERVED_PLENGTH("has a PLENGTH that is the code of no length"),
        BAD_LCH("has CFG 0 but not the fixed bits of a control block"),
        BAD_BCRC("fails its BCRC"),
        WRONG_LBH("has another VL or CFG than its packet's LPH"),
        ERROR_FLAG("has ERROR_FLAG set: its sender found the packet bad");

        private final String description;

        Damage(String description) {
            this.description = description;
        }
    }

    private final Damage damage;

    FlitException(Damage damage, long blockOffset) {
        super(
                "the block at flit "
                        + (blockOffset / Plength.FLIT_BYTES + 1)
                        + " "
                        + damage.description);
        this.damage = damage;
    }

    public Damage damage() {
        return damage;
    }
}

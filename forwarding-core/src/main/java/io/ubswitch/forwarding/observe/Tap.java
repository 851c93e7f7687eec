package io.ubswitch.forwarding.observe;

/** One shard's way into the {@link Observatory}. It belongs to that shard's thread. */
public final class Tap {
    private final Observatory observatory;
    private final int shard;
    private final Note note = new Note();
    private Watch[] watches = {};
    private boolean isWatched;

    Tap(Observatory observatory, int shard) {
        this.observatory = observatory;
        this.shard = shard;
    }

    /** Once in each duty cycle, so that each hook need only test a plain field. */
    public void refresh() {
        watches = observatory.watches();
        isWatched = watches.length > 0;
    }

    public boolean isWatched() {
        return isWatched;
    }

    /** Begins the note that the methods below pass on. */
    public Note note(Sighting.Kind kind, String port, String ingress) {
        return note.begin(kind, observatory.nowNs(), port, ingress);
    }

    /**
     * Shows the note to every watch.
     *
     * @return whether a live trace follows its frame from here on
     */
    public boolean show(boolean isFollowed) {
        boolean isPicked = false;
        for (Watch watch : watches) {
            if (isFollowed && watch.plan.follows()) {
                watch.follow(shard, note);
            } else {
                isPicked |= watch.consider(shard, note) && watch.plan.follows();
            }
        }
        return isPicked;
    }

    /** Reports the note, of a sampled drop or a link event, whether or not anybody watches. */
    public void report() {
        observatory.report(shard, note);
    }
}

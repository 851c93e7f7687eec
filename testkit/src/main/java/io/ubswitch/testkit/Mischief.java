package io.ubswitch.testkit;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ExceptionMode;
import io.ubswitch.endpoint.transaction.Meddler;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;

/** What a test does to one endpoint's operations. It is used under that context's lock. */
final class Mischief implements Meddler {
    final Tripwire notReady = new Tripwire();
    final Tripwire pageFault = new Tripwire();
    final Tripwire revocation = new Tripwire();
    final Tripwire poison = new Tripwire();
    final Tripwire suspension = new Tripwire();

    private final Shuffler shuffler;

    Mischief(Shuffler shuffler) {
        this.shuffler = shuffler;
    }

    @Override
    public void onPosted(Work work) {
        boolean hasData = !TaOpcode.fetches(work.opcode) && work.opcode != TaOpcode.PREFETCH_TGT;
        boolean canSuspend = work.owner.lifecycle().mode() == ExceptionMode.SUSPEND;
        work.isPoisoned |= hasData && poison.stopsNext();
        // A target refuses any request that is marked as poison, and a failure suspends.
        work.isPoisoned |= canSuspend && suspension.stopsNext();
    }

    @Override
    public boolean holds(Work work, Work.Outlet outlet) {
        return shuffler.holds(work, outlet);
    }

    @Override
    public void onFlushed(Work.Outlet outlet) {
        shuffler.forget(outlet);
    }

    @Override
    public Syndrome onAccess(Region region) {
        if (pageFault.delaysNext()) {
            return Syndrome.PAGE_NOT_PRESENT;
        }
        if (revocation.stopsNext()) {
            region.tokens().revoke();
            return Syndrome.TOKEN_REVOKED;
        }
        return Syndrome.NONE;
    }

    @Override
    public boolean hidesReceive() {
        return notReady.delaysNext();
    }

    @Override
    public boolean poisonsRead() {
        return poison.stopsNext();
    }

    @Override
    public long poll(long nowNs) {
        return shuffler.poll(nowNs);
    }
}

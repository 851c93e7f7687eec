package io.ubswitch.link;

/**
 * What one side states in its hello; {@link LinkSettings} explains the sizes.
 *
 * @param lanes VL_ENABLE: bit k stands for lane k
 * @param cellSizes FLOW_CTRL_SIZE: bit k stands for cells of 2^k flits
 * @param poolsCredit RXBUF_VL_SHARE: the peer may use shared credits
 */
record LinkOffer(
        int lanes,
        int cellSizes,
        int maxDatagramBytes,
        int socketBufferBytes,
        int retryBufferBytes,
        boolean poolsCredit) {

    static LinkOffer of(LinkSettings settings) {
        return new LinkOffer(
                (1 << settings.laneCount()) - 1,
                settings.cellSizes(),
                settings.maxDatagramBytes() - settings.overheadBytes(),
                settings.socketBufferBytes(),
                settings.retryBufferBytes(),
                true);
    }

    LinkOffer withMaxDatagramBytes(int bytes) {
        return new LinkOffer(
                lanes, cellSizes, bytes, socketBufferBytes, retryBufferBytes, poolsCredit);
    }
}

package io.ubswitch.ports;

/**
 * Gathers datagrams for one sendmmsg without copying them. A run of equal datagrams, which a
 * shorter one may end, becomes one GSO message; neighbours in memory become one block.
 */
final class SendBatch {
    static final int MAX_MESSAGE_BYTES = 65_507;

    private static final int MAX_MESSAGES = 64;
    private static final int MAX_BLOCKS = 1024;

    /** UDP_MAX_SEGMENTS since Linux 6.9. */
    private static final int MAX_SEGMENTS = 128;

    private static final int OLD_MAX_SEGMENTS = 64;

    private final Libc libc = new Libc();
    private final int fd;
    private final int maxSegmentBytes;
    private final MessageVector messages = new MessageVector(MAX_MESSAGES, MAX_BLOCKS);
    private final int[] segmentBytes = new int[MAX_MESSAGES];
    private final int[] firstBlock = new int[MAX_MESSAGES + 1];
    private volatile boolean usesGso;
    private int mostSegments;
    private int messageCount;
    private int blockCount;
    private long failedDatagrams;
    private long failedBytes;

    // The run and the block being gathered. Their C structures are written when they end.
    private int runSegmentBytes;
    private int runBytes;
    private int runRoomBytes;
    private long blockStart;
    private long blockEnd;

    SendBatch(int fd, int maxSegmentBytes, boolean usesGso) {
        this(fd, maxSegmentBytes, usesGso, MAX_SEGMENTS);
    }

    SendBatch(int fd, int maxSegmentBytes, boolean usesGso, int mostSegments) {
        this.mostSegments = mostSegments;
        this.fd = fd;
        this.maxSegmentBytes = maxSegmentBytes;
        this.usesGso = usesGso;
    }

    boolean usesGso() {
        return usesGso;
    }

    void forgoGso() {
        usesGso = false;
    }

    long failedDatagrams() {
        return failedDatagrams;
    }

    long failedBytes() {
        return failedBytes;
    }

    void add(long address, int length) {
        if (length > runSegmentBytes || length > runRoomBytes) {
            beginRun(address, length);
        } else if (address != blockEnd) {
            endBlock();
            blockStart = address;
        }
        blockEnd = address + length;
        runBytes += length;
        runRoomBytes = length < runSegmentBytes ? 0 : runRoomBytes - length;
    }

    void flush() {
        if (isOneDatagram() && libc.send(fd, blockStart, runBytes) >= 0) {
            runBytes = 0;
            runRoomBytes = 0;
            return;
        }
        endRun();
        boolean isSecondTry = false;
        for (int message = 0; message < messageCount; ) {
            int result = libc.sendMessages(fd, messages.address(message), messageCount - message);
            if (result > 0) {
                message += result;
                isSecondTry = false;
            } else if (!isSecondTry) {
                // A connected socket fails one send to report an ICMP error about an earlier one.
                isSecondTry = true;
            } else {
                sendSingly(message++, result);
                isSecondTry = false;
            }
        }
        messageCount = 0;
        blockCount = 0;
    }

    /** The kernel takes that sooner without a message header. */
    private boolean isOneDatagram() {
        return messageCount == 0 && runBytes > 0 && runBytes == runSegmentBytes;
    }

    private void beginRun(long address, int length) {
        endRun();
        if (messageCount == MAX_MESSAGES || blockCount > MAX_BLOCKS - mostSegments) {
            flush();
        }
        runSegmentBytes = length;
        runRoomBytes =
                usesGso && length <= maxSegmentBytes
                        ? Math.min(MAX_MESSAGE_BYTES, mostSegments * length)
                        : length;
        blockStart = address;
    }

    private void endRun() {
        if (runBytes == 0) {
            return;
        }
        endBlock();
        int message = messageCount++;
        messages.setBlocks(message, firstBlock[message], blockCount - firstBlock[message]);
        messages.setSegmentBytes(message, runBytes > runSegmentBytes ? runSegmentBytes : 0);
        segmentBytes[message] = runSegmentBytes;
        firstBlock[messageCount] = blockCount;
        runBytes = 0;
        runRoomBytes = 0;
    }

    private void endBlock() {
        messages.setBlock(blockCount++, blockStart, blockEnd - blockStart);
    }

    /**
     * Tries each datagram of a refused message alone, and asks less of GSO if that was the trouble.
     */
    private void sendSingly(int message, int error) {
        boolean mayBeGso = error == -Libc.EIO || error == -Libc.EINVAL || error == -Libc.EMSGSIZE;
        int tried = 0;
        int sent = 0;
        for (int block = firstBlock[message]; block < firstBlock[message + 1]; block++) {
            long end = messages.blockAddress(block) + messages.blockLength(block);
            for (long at = messages.blockAddress(block); at < end; at += segmentBytes[message]) {
                long length = Math.min(segmentBytes[message], end - at);
                tried++;
                if (mayBeGso && libc.write(fd, at, length) >= 0) {
                    sent++;
                } else {
                    failedDatagrams++;
                    failedBytes += length;
                }
            }
        }
        if (sent > 1 && tried > OLD_MAX_SEGMENTS) {
            mostSegments = OLD_MAX_SEGMENTS;
        } else if (sent > 1) {
            usesGso = false;
        }
    }
}

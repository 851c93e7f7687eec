package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;

/**
 * System calls on 64-bit Linux. Each returns its result, or minus the error number as the kernel
 * does. An instance holds the place where errno is captured, so it serves one thread at a time.
 */
@SuppressWarnings("restricted")
final class Libc {
    static final int EINTR = 4;
    static final int EIO = 5;
    static final int EAGAIN = 11;
    static final int EINVAL = 22;
    static final int EMSGSIZE = 90;
    static final int ECONNREFUSED = 111;

    /** O_NONBLOCK and O_CLOEXEC, which socket, eventfd and epoll_create1 share. */
    static final int NONBLOCK = 0x800;

    static final int CLOEXEC = 0x8_0000;

    private static final Linker LINKER = Linker.nativeLinker();

    /**
     * Every function here takes at most six integers or pointers, which all travel in 64-bit
     * registers. One handle therefore serves them all, and start-up links one stub, not a dozen.
     */
    private static final MethodHandle CALL =
            LINKER.downcallHandle(
                    FunctionDescriptor.of(
                            JAVA_LONG,
                            Collections.nCopies(6, JAVA_LONG).toArray(MemoryLayout[]::new)),
                    Linker.Option.captureCallState("errno"));

    private static final long ERRNO_OFFSET =
            Linker.Option.captureStateLayout()
                    .byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    private static final MemorySegment SOCKET = find("socket");
    private static final MemorySegment BIND = find("bind");
    private static final MemorySegment CONNECT = find("connect");
    private static final MemorySegment SETSOCKOPT = find("setsockopt");
    private static final MemorySegment GETSOCKOPT = find("getsockopt");
    private static final MemorySegment RECVMMSG = find("recvmmsg");
    private static final MemorySegment RECVMSG = find("recvmsg");
    private static final MemorySegment SENDMMSG = find("sendmmsg");
    private static final MemorySegment SEND = find("send");
    private static final MemorySegment OPEN = find("open");
    private static final MemorySegment IOCTL = find("ioctl");
    private static final MemorySegment READ = find("read");
    private static final MemorySegment WRITE = find("write");
    private static final MemorySegment CLOSE = find("close");
    private static final MemorySegment EVENTFD = find("eventfd");
    private static final MemorySegment EPOLL_CREATE = find("epoll_create1");
    private static final MemorySegment EPOLL_CTL = find("epoll_ctl");
    private static final MemorySegment EPOLL_WAIT = find("epoll_wait");
    private static final MemorySegment PPOLL = find("ppoll");
    private static final MemorySegment MMAP = find("mmap");
    private static final MemorySegment MUNMAP = find("munmap");
    private static final MemorySegment GET_AFFINITY = find("sched_getaffinity");
    private static final MemorySegment SET_AFFINITY = find("sched_setaffinity");
    private static final MemorySegment SETNS = find("setns");
    private static final MemorySegment STRERROR = find("strerror");

    private final MemorySegment callState =
            new OwnLines().allocate(Linker.Option.captureStateLayout());

    int socket(int family, int type) {
        return callForInt(SOCKET, family, type, 0, 0, 0);
    }

    int bind(int fd, MemorySegment address) {
        return callForInt(BIND, fd, address.address(), address.byteSize(), 0, 0);
    }

    int connect(int fd, MemorySegment address) {
        return callForInt(CONNECT, fd, address.address(), address.byteSize(), 0, 0);
    }

    int setOption(int fd, int level, int name, int value) {
        try (var arena = Arena.ofConfined()) {
            long pointer = arena.allocateFrom(JAVA_INT, value).address();
            return callForInt(SETSOCKOPT, fd, level, name, pointer, Integer.BYTES);
        }
    }

    /** Reads an option that is an array of {@code count} integers. */
    int[] getOption(int fd, int level, int name, int count) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate(JAVA_INT, count);
            long size = arena.allocateFrom(JAVA_INT, count * Integer.BYTES).address();
            check(
                    callForInt(GETSOCKOPT, fd, level, name, values.address(), size),
                    "cannot read a socket option");
            return values.toArray(JAVA_INT);
        }
    }

    int receiveMessages(int fd, long headers, int count) {
        return callForInt(RECVMMSG, fd, headers, count, 0, 0);
    }

    /** Returns its length. */
    int receiveMessage(int fd, long header) {
        return callForInt(RECVMSG, fd, header, 0, 0, 0);
    }

    int sendMessages(int fd, long headers, int count) {
        return callForInt(SENDMMSG, fd, headers, count, 0, 0);
    }

    int send(int fd, long address, long length) {
        return callForInt(SEND, fd, address, length, 0, 0);
    }

    int open(String path, int flags) {
        try (var arena = Arena.ofConfined()) {
            return callForInt(OPEN, arena.allocateFrom(path).address(), flags, 0, 0, 0);
        }
    }

    int ioctl(int fd, long command, long argument) {
        return callForInt(IOCTL, fd, command, argument, 0, 0);
    }

    int read(int fd, long address, long length) {
        return callForInt(READ, fd, address, length, 0, 0);
    }

    int write(int fd, long address, long length) {
        return callForInt(WRITE, fd, address, length, 0, 0);
    }

    /** As {@link #read}, but every error is -1. */
    static int tryRead(int fd, long address, long length) {
        return WithoutErrno.call(READ, fd, address, length);
    }

    /** As {@link #write}, but every error is -1. */
    static int tryWrite(int fd, long address, long length) {
        return WithoutErrno.call(WRITE, fd, address, length);
    }

    /** Linux releases the descriptor whatever close returns. */
    void close(int fd) {
        callForInt(CLOSE, fd, 0, 0, 0, 0);
    }

    int createEventFd() {
        return callForInt(EVENTFD, 0, NONBLOCK | CLOEXEC, 0, 0, 0);
    }

    int createEpoll() {
        return callForInt(EPOLL_CREATE, CLOEXEC, 0, 0, 0, 0);
    }

    int addToEpoll(int epollFd, int fd, MemorySegment event) {
        int epollCtlAdd = 1;
        return callForInt(EPOLL_CTL, epollFd, epollCtlAdd, fd, event.address(), 0);
    }

    int changeInEpoll(int epollFd, int fd, MemorySegment event) {
        int epollCtlMod = 3;
        return callForInt(EPOLL_CTL, epollFd, epollCtlMod, fd, event.address(), 0);
    }

    int epollWait(int epollFd, MemorySegment events, int maxEvents, int timeoutMs) {
        return callForInt(EPOLL_WAIT, epollFd, events.address(), maxEvents, timeoutMs, 0);
    }

    int pollOne(MemorySegment pollFd, MemorySegment timeout) {
        return callForInt(PPOLL, pollFd.address(), 1, timeout.address(), 0, 0);
    }

    /** Maps zeroed memory that takes up nothing until it is touched. */
    long mapAnonymous(long bytes) {
        int readAndWrite = 0x3;
        int privateAnonymousNoReserve = 0x4022;
        long address = call(MMAP, 0, bytes, readAndWrite, privateAnonymousNoReserve, -1);
        return address == -1 ? -errno() : address;
    }

    void unmap(long address, long bytes) {
        callForInt(MUNMAP, address, bytes, 0, 0, 0);
    }

    int getAffinity(MemorySegment cpus) {
        return callForInt(GET_AFFINITY, 0, cpus.byteSize(), cpus.address(), 0, 0);
    }

    int setAffinity(MemorySegment cpus) {
        return callForInt(SET_AFFINITY, 0, cpus.byteSize(), cpus.address(), 0, 0);
    }

    int enterNetworkNamespace(int fd) {
        int cloneNewNet = 0x4000_0000;
        return callForInt(SETNS, fd, cloneNewNet, 0, 0, 0);
    }

    /** Passes a result through, or turns an error into "{@code what}: the system's words". */
    int check(int result, String what) throws IOException {
        if (result < 0) {
            throw new IOException(what + ": " + describe(-result));
        }
        return result;
    }

    String describe(int errno) {
        long text = call(STRERROR, errno, 0, 0, 0, 0);
        return MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    private int callForInt(MemorySegment function, long a, long b, long c, long d, long e) {
        int result = (int) call(function, a, b, c, d, e);
        return result < 0 ? -errno() : result;
    }

    private long call(MemorySegment function, long a, long b, long c, long d, long e) {
        try {
            return (long) CALL.invokeExact(function, callState, a, b, c, d, e, 0L);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError("a system call threw", impossible);
        }
    }

    private int errno() {
        return callState.get(JAVA_INT, ERRNO_OFFSET);
    }

    /**
     * For calls made once a packet. Capturing errno makes an object, which the compiler fails to
     * remove when it inlines the call deeply. This stub is linked only if it is used.
     */
    private static final class WithoutErrno {
        private static final MethodHandle HANDLE =
                LINKER.downcallHandle(
                        FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

        static int call(MemorySegment function, long a, long b, long c) {
            try {
                return (int) (long) HANDLE.invokeExact(function, a, b, c);
            } catch (RuntimeException | Error unchecked) {
                throw unchecked;
            } catch (Throwable impossible) {
                throw new AssertionError("a system call threw", impossible);
            }
        }
    }

    private static MemorySegment find(String name) {
        return LINKER.defaultLookup()
                .find(name)
                .orElseThrow(
                        () ->
                                new UnsupportedOperationException(
                                        "ubswitch needs Linux; this system has no " + name));
    }
}

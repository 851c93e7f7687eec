package io.ubswitch.management.agent;

import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.Outcome;
import io.ubswitch.management.message.Register;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** Entity 0's configuration registers (§10.4.1). Any other reads 0 and ignores writes. */
final class ConfigSpace {
    private static final int ONE_ENTITY = 1 << Short.SIZE;
    private static final int ACCESS_BYTES = 16;

    private final ManagedNode node;
    private final Identity identity;
    private int managerCna;
    private int managerEid;

    ConfigSpace(ManagedNode node, Identity identity) {
        this.node = node;
        this.identity = identity;
    }

    int managerCna() {
        return managerCna;
    }

    int managerEid() {
        return managerEid;
    }

    /** Carries out a read or a write, and returns the reply's PDU. */
    ByteBuffer access(ConfigMessage request) throws Refusal {
        ByteBuffer pdu = request.pdu();
        Refusal.unless(request.subCode() <= ConfigMessage.WRITE_CFG1, Outcome.BAD_CODE);
        Refusal.unless(pdu.remaining() == ACCESS_BYTES, Outcome.BAD_LENGTH);
        Refusal.unless(pdu.getShort() == 0, Outcome.NO_SUCH_TARGET);
        int mask = maskOf(pdu.getShort() >> 4);
        int register = pdu.getInt();
        int data = (int) pdu.getLong();
        if (request.subCode() == ConfigMessage.WRITE_CFG0) {
            write(register, (read(register) & ~mask) | (data & mask));
        }
        int value = request.subCode() == ConfigMessage.READ_CFG0 ? read(register) & mask : 0;
        return ByteBuffer.allocate(ACCESS_BYTES).putInt(0, value);
    }

    private int read(int register) {
        return switch (register) {
            case Register.COUNTS -> ONE_ENTITY | node.portCount();
            case Register.GUID, Register.GUID + 1, Register.GUID + 2, Register.GUID + 3 ->
                    node.guid().word(register - Register.GUID);
            case Register.EID -> identity.addresses().eid();
            case Register.PRIMARY_CNA -> identity.addresses().cna();
            case Register.UPI -> identity.addresses().upi();
            case Register.MANAGER_CNA -> managerCna;
            case Register.MANAGER_EID -> managerEid;
            default -> 0;
        };
    }

    private void write(int register, int value) throws Refusal {
        switch (register) {
            case Register.EID, Register.EID + 1, Register.EID + 2, Register.EID + 3 ->
                    Refusal.unless(value == read(register), Outcome.BAD_PARAMETER);
            case Register.PRIMARY_CNA -> identity.change(identity.addresses().withCna(value));
            case Register.UPI -> identity.change(identity.addresses().withUpi(value));
            case Register.MANAGER_CNA -> managerCna = value & 0xFF_FFFF;
            case Register.MANAGER_EID -> managerEid = value;
            default -> {}
        }
    }

    private static int maskOf(int byteEnable) {
        return IntStream.range(0, Integer.BYTES)
                .map(index -> (byteEnable >> index & 1) * (0xFF << (index * Byte.SIZE)))
                .sum();
    }
}

-- The ICRC (section 5.3.7) and the BCRC (section 4.3.2.2).

local bytes = require("ub_bytes")

local band, bor, bxor, lshift, rshift = bit.band, bit.bor, bit.bxor, bit.lshift, bit.rshift

local checksums = {}

local crc32_table = {}
for byte = 0, 255 do
    local crc = byte
    for _ = 1, 8 do
        crc = bxor(rshift(crc, 1), band(crc, 1) == 1 and 0xEDB88320 or 0)
    end
    crc32_table[byte] = crc
end

-- The bits that a switch may change count as ones. Keys are bytes from a header's first.
local MUTABLE = {
    nth16 = { [4] = 0xFF, [5] = 0xFF, [6] = 0xFF },
    nth24 = { [6] = 0xFF, [7] = 0xFF, [8] = 0xFF },
    ipv4 = { [1] = 0xFF, [8] = 0xFF, [10] = 0xFF, [11] = 0xFF },
    ipv6 = { [0] = 0x0F, [1] = 0xFF, [2] = 0xFF, [3] = 0xFF, [7] = 0xFF },
    udp = { [6] = 0xFF, [7] = 0xFF },
}

-- Whether a parsed frame ends in its ICRC, which covers it from the first header above on.
function checksums.icrc_ok(frame)
    local data, ones, first = frame.data, {}, nil
    for _, header in ipairs(frame.headers) do
        for offset, mask in pairs(MUTABLE[header.kind] or {}) do
            first = first or header.at
            ones[header.at + offset] = mask
        end
    end
    local crc = -1
    for at = first, #data - 5 do
        local byte = data:byte(at + 1)
        if ones[at] then
            byte = bor(byte, ones[at])
        end
        crc = bxor(rshift(crc, 8), crc32_table[band(bxor(crc, byte), 0xFF)])
    end
    return #data <= bytes.MAX_FRAME and bxor(crc, bytes.bits(data:sub(-4):reverse(), 0, 0, 32)) == -1
end

local CRC30_MASK, CRC30_POLYNOMIAL = 0x3FFFFFFF, 0x15A94AD5

function checksums.bcrc_ok(block)
    local crc = CRC30_MASK
    for index = 0, #block * 8 - 31 do
        local input = rshift(block:byte(rshift(index, 3) + 1), 7 - index % 8)
        local carry = band(bxor(rshift(crc, 29), input), 1) == 1
        crc = band(bxor(lshift(crc, 1), carry and CRC30_POLYNOMIAL or 0), CRC30_MASK)
    end
    return crc == bytes.field(block, #block - 4, "bcrc", "crc30")
end

return checksums

-- Reads numbers from a string of bytes. Offsets count from 0, and bit 0 is a byte's top bit.

local layouts = require("ub_layouts")

local bytes = {}

-- A big-endian number of up to 32 bits.
function bytes.bits(data, at, first_bit, width)
    local end_byte = math.ceil((first_bit + width) / 8)
    local value = 0
    for index = math.floor(first_bit / 8) + 1, end_byte do
        value = value * 256 + data:byte(at + index)
    end
    return math.floor(value / 2 ^ (end_byte * 8 - first_bit - width) % 2 ^ width)
end

local fields_by_name = {}
for kind, layout in pairs(layouts.headers) do
    fields_by_name[kind] = {}
    for _, field in ipairs(layout) do
        fields_by_name[kind][field.name] = field
    end
end

-- A field of the header of this kind that starts at `at`, and the name of its value if it has one.
function bytes.field(data, at, kind, name)
    local field = fields_by_name[kind][name]
    local value = bytes.bits(data, at, field.bit, field.width)
    return value, field.codes and field.codes[value]
end

local FLIT_BYTES, BLOCK_PAYLOAD, MAX_PAYLOAD = 20, 634, 10142

-- The PLENGTH code of CRC mode (section 4.3.2.2).
local function plength(payload)
    local full_blocks = math.floor((payload + 1) / BLOCK_PAYLOAD)
    local last_byte = payload + 4 - full_blocks * BLOCK_PAYLOAD
    local last_flit = math.floor((last_byte + 3) / FLIT_BYTES)
    local end_flit = math.floor((last_byte - 1) / FLIT_BYTES)
    local tail = last_byte - end_flit * FLIT_BYTES
    if end_flit == 0 then
        tail = tail - (full_blocks == 0 and 4 or 2)
    end
    local tail_code = (end_flit < last_flit and tail <= 16) and tail + 11 or tail - 1
    return full_blocks * 1024 + last_flit * 32 + tail_code
end

local frame_lengths = {}
for payload = 1, MAX_PAYLOAD do
    frame_lengths[plength(payload)] = 4 + payload
end

bytes.MAX_FRAME = 4 + MAX_PAYLOAD

-- The length that the LPH at `at` gives its frame, or nil if PLENGTH is reserved.
function bytes.frame_length(data, at)
    return frame_lengths[bytes.field(data, at, "lph", "plength")]
end

function bytes.block_length(data, at)
    return (bytes.field(data, at, "lch", "clength") + 1) * FLIT_BYTES
end

return bytes

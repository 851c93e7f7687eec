-- Puts the segments that one end of a link sent in order, and cuts their bytes into frames.

local bytes = require("ub_bytes")
local checksums = require("ub_checksums")
local parser = require("ub_parser")

local MAX_WINDOW, SEQUENCES = 1024, 0x100000000

local Stream = {}
Stream.__index = Stream

-- Only at sequence number 0 is a segment known to start with a frame.
function Stream.new(session, first_sequence)
    local stream = { session = session, next = first_sequence, early = {}, rest = "", is_aligned = first_sequence == 0 }
    return setmetatable(stream, Stream)
end

-- How far a sequence number lies ahead of the next one wanted; negative if behind.
function Stream:distance(sequence)
    return (sequence - self.next + SEQUENCES / 2) % SEQUENCES - SEQUENCES / 2
end

-- The first offset in `data` of a whole frame that proves itself by its ICRC or its IP length.
local function find_frame(data)
    for at = 0, #data - 4 do
        local length = bytes.frame_length(data, at)
        if length and at + length <= #data and select(2, bytes.field(data, at, "lph", "cfg")) then
            local frame = parser.frame(data:sub(at + 1, at + length))
            if not frame.fault then
                if frame.has_icrc and checksums.icrc_ok(frame) or not frame.has_icrc and frame.offsets.nth_ip then
                    return at
                end
            end
        end
    end
end

-- Adds to `found` each frame that the next segment completes: as its place in the segment if it
-- lies whole in the one just captured, and otherwise as its bytes.
function Stream:cut(segment, is_captured_now, found)
    local data, carried, at = self.rest .. segment, #self.rest, 0
    if not self.is_aligned then
        local first = find_frame(data)
        self.is_aligned = first ~= nil
        at = first or math.max(0, #data - bytes.MAX_FRAME)
    end
    while self.is_aligned and at + 4 <= #data do
        local length = bytes.frame_length(data, at)
        if not length then
            self.is_aligned, found.has_bad_length = false, true
        elseif at + length > #data then
            break
        else
            local is_in_place = is_captured_now and at >= carried
            table.insert(found, is_in_place and { at = at - carried, length = length } or { data = data:sub(at + 1, at + length) })
            at = at + length
        end
    end
    self.rest = data:sub(at + 1)
    self.next = (self.next + 1) % SEQUENCES
end

function Stream:cut_waiting(captured_now, found)
    while self.early[self.next] do
        local segment = self.early[self.next]
        self.early[self.next] = nil
        self:cut(segment, self.next == captured_now, found)
    end
end

-- A segment that the receiver has, or that lies a window back, will not be sent again.
function Stream:lacks_segment_for_good(newest)
    return next(self.early) and (self:distance(newest) >= MAX_WINDOW or self.acked and self:distance(self.acked) > 0)
end

function Stream:skip_gap()
    local nearest
    for sequence in pairs(self.early) do
        nearest = nearest and self:distance(nearest) < self:distance(sequence) and nearest or sequence
    end
    self.next, self.rest, self.is_aligned = nearest, "", false
end

-- Takes a segment, and returns the frames that it completes with notes on what else it showed.
function Stream:add(sequence, segment)
    local found = {}
    if self:distance(sequence) < 0 or self.early[sequence] then
        found.is_repeat = true
        return found
    end
    self.early[sequence] = segment
    self:cut_waiting(sequence, found)
    while self:lacks_segment_for_good(sequence) do
        found.follows_gap = true
        self:skip_gap()
        self:cut_waiting(sequence, found)
    end
    found.is_early = self.early[sequence] ~= nil
    return found
end

return Stream

"""Rewrites a NetTrace 4 file, which is what .NET 8 to 10 write, as version 5 or 6."""

import io
import struct
from dataclasses import dataclass, replace

TRACE, EVENTS, METADATA, THREADS = 1, 2, 3, 6


@dataclass
class Event:
    metadata: int = 0
    sequence: int = 0
    thread: int = 0
    ticks: int = 0
    payload: bytes = b""


def take(stream, layout):
    return struct.unpack(layout, stream.read(struct.calcsize(layout)))[-1]


def take_varint(stream):
    value = shift = 0
    while True:
        byte = take(stream, "B")
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return value


def events_in(block):
    stream = io.BytesIO(block)
    stream.seek(take(stream, "<H"))
    event, length = Event(), 0
    while stream.tell() < len(block):
        flags = take(stream, "B")
        if flags & 1:
            event.metadata = take_varint(stream)
        if flags & 2:
            event.sequence += take_varint(stream)
            event.thread = take_varint(stream)
            take_varint(stream)
        event.sequence = (event.sequence + 1) % 2**32
        for _ in range(bool(flags & 4) + bool(flags & 8)):
            take_varint(stream)
        event.ticks = (event.ticks + take_varint(stream)) % 2**64
        stream.read(16 * (bool(flags & 16) + bool(flags & 32)))
        if flags & 128:
            length = take_varint(stream)
        yield replace(event, payload=stream.read(length))


def blocks_in(trace):
    """The name and contents of each block after the header."""
    stream = io.BytesIO(trace)
    stream.seek(102)
    while take(stream, "B") == 5:
        name = stream.read(take(stream, "<HIII") + 1)[:-1].decode()
        size = take(stream, "<I")
        stream.read(-stream.tell() % 4)
        yield name, stream.read(size + 1)[:-1]


def varint(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def text(string):
    return varint(len(string.encode())) + string.encode()


def sized(row):
    return struct.pack("<H", len(row)) + row


def block(kind, contents):
    return struct.pack("<I", len(contents) | kind << 24) + contents


def metadata_row(payload):
    stream = io.BytesIO(payload)

    def take_text():
        return "".join(map(chr, iter(lambda: take(stream, "<H"), 0)))

    row = varint(take(stream, "<I")) + text(take_text())
    row += varint(take(stream, "<I")) + text(take_text())
    return sized(row + sized(b"") + sized(bytes([9, take(stream, "<QI")])))


def event_rows(events, compressed):
    rows, last = b"", Event()
    for event in events:
        if compressed:
            numbers = [event.metadata, (event.sequence - last.sequence - 1) % 2**32]
            numbers += [event.thread, 0, event.thread, (event.ticks - last.ticks) % 2**64]
            rows += b"\x87" + b"".join(map(varint, [*numbers, len(event.payload)]))
        else:
            numbers = [event.metadata, event.sequence, event.thread, event.thread, 0, 0]
            length = len(event.payload)
            rows += struct.pack("<IIIQQIIQII", 48 + length, *numbers, event.ticks, 0, length)
        rows += event.payload
        last = event
    ticks = [event.ticks for event in events]
    return struct.pack("<HHQQ", 20, compressed, min(ticks), max(ticks)) + rows


def as_version_5(trace):
    """It keeps the header of version 4, and may have tags after an event's metadata."""
    opcode = struct.pack("<IBB", 1, 1, 0)
    result = trace[:102]
    for name, contents in blocks_in(trace):
        if name == "MetadataBlock":
            payloads = [event.payload + opcode for event in events_in(contents)]
            rows = [b"\x80\0" + varint(len(payload)) + payload for payload in payloads]
            contents = contents[:20] + b"".join(rows)
        result += b"\5\5\1" + struct.pack("<III", 2, 2, len(name)) + name.encode() + b"\6"
        result += struct.pack("<I", len(contents))
        result += bytes(-len(result) % 4) + contents + b"\6"
    return result + b"\1"


def pid_of(trace):
    return struct.unpack_from("<I", trace, 89)[0]


def blocks_of_version_6(trace, compressed):
    pid, parts, known = pid_of(trace), [], set()
    for name, contents in blocks_in(trace):
        if name == "MetadataBlock":
            rows = b"".join(metadata_row(event.payload) for event in events_in(contents))
            parts.append(block(METADATA, sized(b"") + rows))
        elif name == "EventBlock":
            events = list(events_in(contents))
            for thread in {event.thread for event in events} - known:
                row = varint(thread) + b"\3" + varint(thread) + b"\4" + text("role") + text("any")
                row += b"\1" + text("a name") + b"\2" + varint(pid)
                parts.append(block(THREADS, sized(row)))
                known.add(thread)
            parts.append(block(EVENTS, event_rows(events, compressed)))
    return parts


def as_version_6(*traces, compressed):
    """One file, with each trace as a process of its own."""
    parts = [b"Nettrace" + struct.pack("<III", 0, 6, 0), block(TRACE, traces[0][53:89] + bytes(4))]
    parts.append(block(99, b"a kind of block from the future"))
    for trace in traces:
        parts += blocks_of_version_6(trace, compressed)
    return b"".join(parts) + block(0, b"")

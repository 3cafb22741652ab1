"""The libraries in JavaScript that carry no licence header: commercial ones, and native code compiled into it."""

import binascii
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, product

from licencegate.errors import GateError
from licencegate.evidence.shipped import binaries, libraries, sections
from licencegate.evidence.shipped.bounds import PIECE_BYTES, Allowance
from licencegate.evidence.shipped.libraries import Library
from licencegate.evidence.shipped.search import Search
from licencegate.files.unpacking import Inflater, unpack

_COMPILED = (b"HEAPU8", b"use asm")
"""What Emscripten leaves in its output, even once that is minified."""
_WASM = b"AGFzbQEAAAA"
"""The start of wasm, in base64."""
_ENCODED_WASM = re.compile(rb"(AGFzbQEAAAA[A-Za-z0-9+/]*+)")
_ENCODED = [re.compile(opening + rb"([A-Za-z0-9+/]{40,}+)") for opening in (b'"', b"'", b"base64,")]
_PACKED = re.compile(rb"[A-Za-z0-9+/]{202,}+")
_PACKED_STARTS = {b"H4sIA": [b"H4sI"], b"WebAssembly.": [b"%ce%c" % pair for pair in product(b"\"'`,", b"AFJN")]}
"""The start of gzip in base64, and what runs wasm. With either, a string that starts so may be a packed program."""
_YENC = b"dynEncode01"
_YENC_TEXT = re.compile(_YENC + rb"""([0-9a-f]{2})[0-9a-f]{8}([^`]{40,}+)`""")
"""Wasm, often deflated, as simple-yenc writes it: what was added to each byte, a checksum, and the bytes as text."""
_NUMBERS = re.compile(rb"allocate\(\[([\d,]{40,%d}+)" % PIECE_BYTES)


@cache
def search() -> Search:
    return Search([*libraries.scripts().strings, *_COMPILED, _WASM, *_PACKED_STARTS, _YENC])


def libraries_in(script: bytes, allowance: Allowance) -> Iterator[tuple[Library, int | None]]:
    """Each with the offset of what shows it, where that is plain text."""
    hits = search().first_hits(script)
    if not hits:
        return
    for library in libraries.scripts().identify(hits):
        yield library, min(hits[sign[0]] for sign in library.signs if sign[0] in hits)
    strings = binaries.Strings(allowance)
    is_compiled = any(word in hits for word in _COMPILED)
    if is_compiled:
        strings.search(script[at : at + PIECE_BYTES] for at in range(0, len(script), PIECE_BYTES))
        strings.search(bytes(int(n[:3] or 0) & 255 for n in run[1].split(b",")) for run in _NUMBERS.finditer(script))
    for pattern in _ENCODED if is_compiled else [_ENCODED_WASM] if _WASM in hits else []:
        for run in pattern.finditer(script):
            pieces = _decoded(script, *run.span(1))
            is_gzip = script.startswith(b"H4sI", run.start(1))
            strings.search(_inflated(pieces) if is_gzip else pieces)
    for span in (span for word in _PACKED_STARTS if word in hits for span in _packed(script, word)):
        strings.search(_if_a_program(_decoded(script, *span), allowance))
    for run in _YENC_TEXT.finditer(script) if _YENC in hits else ():
        wasm = _from_yenc(run[2], int(run[1], 16))
        strings.search([wasm] if sections.is_executable(wasm) else _inflated([wasm], -zlib.MAX_WBITS))
    yield from ((library, None) for library in strings.libraries())


@cache
def _search_packed(word: bytes) -> Search:
    return Search(_PACKED_STARTS[word])


def _packed(script: bytes, word: bytes) -> Iterator[tuple[int, int]]:
    done = 0
    for at, start in _search_packed(word).hits(script):
        if at >= done and (run := _PACKED.match(script, at + (not start.isalnum()))):
            done = run.end()
            yield run.span()


def _if_a_program(packed: Iterator[bytes], allowance: Allowance) -> Iterator[bytes]:
    allowance.spend(PIECE_BYTES // 16)  # Unpacking the first piece takes time, whatever it turns out to be.
    with suppress(GateError):  # Any base64 may start like packed bytes by chance.
        pieces = _inflated(packed)
        if sections.is_executable(first := next(pieces, b"")) or first[257:262] == b"ustar":
            return chain([first], pieces)
    return iter(())


def _inflated(pieces: Iterable[bytes], window_bits: int = zlib.MAX_WBITS | 32) -> Iterator[bytes]:
    """With an end that may be missing, since base64 is decoded only in whole groups."""
    return unpack(pieces, lambda: Inflater(window_bits), "a string in it", may_be_cut=True)


def _from_yenc(text: bytes, shift: int) -> bytes:
    shifted = text.decode("utf-8", "replace").encode("latin-1", "replace")
    shifted = re.sub(rb"(?s)=(.)", lambda escape: bytes([(escape[1][0] - 64) % 256]), shifted)
    return shifted.translate(bytes((byte - shift) % 256 for byte in range(256)))


def _decoded(script: bytes, start: int, end: int) -> Iterator[bytes]:
    end -= (end - start) % 4
    for at in range(start, end, PIECE_BYTES):
        yield binascii.a2b_base64(script[at : min(at + PIECE_BYTES, end)])

"""Compressed bytes, a piece at a time, so that a bomb never lies in memory."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from zlib_ng import zlib_ng

from licencegate.errors import GateError
from licencegate.limits import MEBIBYTE

_SIGNATURE_BYTES = 6
_XZ_MEMORY = 70 * MEBIBYTE
"""Enough for `xz -9`."""


class Inflater:
    """zlib, with the interface that the standard library's other decompressors have."""

    def __init__(self, window_bits: int = zlib_ng.MAX_WBITS | 32) -> None:
        self._zlib = zlib_ng.decompressobj(window_bits)
        self.eof, self.unused_data = False, b""

    def decompress(self, data: bytes, most: int) -> bytes:
        unpacked = self._zlib.decompress(self._zlib.unconsumed_tail + data, most)
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        return unpacked


class Brotli:
    """It has no signature, so only a file's name can tell that it is this."""

    def __init__(self) -> None:
        import brotli

        self._brotli = brotli.Decompressor()
        self.eof, self.unused_data = False, b""

    def decompress(self, data: bytes, most: int) -> bytes:
        unpacked: bytes = self._brotli.process(data, output_buffer_limit=most)
        self.eof = self._brotli.is_finished()
        return unpacked


def _xz() -> Any:
    import lzma

    return lzma.LZMADecompressor(memlimit=_XZ_MEMORY)


def _bzip2() -> Any:
    import bz2

    return bz2.BZ2Decompressor()


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.ZstdDecompressor()


Decoder = Callable[[], Any]
_SIGNATURES: dict[tuple[bytes, ...], Decoder] = {
    (b"\x1f\x8b", b"x\x01", b"x\x9c", b"x\xda", b"x\x5e"): Inflater,
    (b"\xfd7zXZ",): _xz,
    (b"BZh",): _bzip2,
    # The second begins a frame that only holds a remark.
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): _zstd,
}


def decoder_for(start: bytes) -> Decoder | None:
    return next((decoder for signatures, decoder in _SIGNATURES.items() if start.startswith(signatures)), None)


def unpack(pieces: Iterable[bytes], decoder: Decoder, name: str, *, may_be_cut: bool = False) -> Iterator[bytes]:
    """Several streams in a row are one file, as they are to `gzip`. Any other bytes after a stream are padding."""
    stream, waiting = decoder(), b""
    for piece in pieces:
        waiting += piece
        while waiting:
            if stream.eof:
                if len(waiting) < _SIGNATURE_BYTES:
                    break
                if decoder_for(waiting) is not decoder:
                    return
                stream = decoder()
            while not stream.eof and (unpacked := _step(stream, waiting, name)):
                yield unpacked
                waiting = b""
            waiting = stream.unused_data
            if stream.eof:
                yield b""  # So that countless empty streams can be counted too.
    if not (stream.eof or may_be_cut):
        raise GateError(f"{name} is cut short")


def _step(stream: Any, piece: bytes, name: str) -> bytes:
    try:
        unpacked: bytes = stream.decompress(piece, MEBIBYTE)
    except Exception as error:  # Each library has an error of its own, and they share no other base.
        raise GateError(f"{name} is damaged: {error}") from error
    return unpacked

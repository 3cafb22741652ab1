"""Writing a file whole or not at all."""

import contextlib
import os
import stat

from licencegate.errors import GateError


def write_atomically(path: str, content: bytes) -> None:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            with open(path, "wb") as stream:
                stream.write(content)
        else:
            _replace(os.path.realpath(path), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GateError(f"cannot write {path}: {error.strerror}") from error


def _replace(path: str, content: bytes) -> None:
    scratch = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open(scratch, "xb") as stream:
            stream.write(content)
        with contextlib.suppress(FileNotFoundError):
            os.chmod(scratch, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(scratch, path)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(scratch)

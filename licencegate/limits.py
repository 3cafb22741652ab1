"""Bounds on what strangers' files may ask of the gate. Each is far above anything real."""

MEBIBYTE = 1 << 20

FILE_BYTES = 32 * MEBIBYTE
"""A lockfile, manifest or metadata file, on disk or unpacked from an archive."""

LICENCE_FILE_BYTES = 4 * MEBIBYTE
"""One licence file."""

PACKAGE_LICENCE_BYTES = 16 * MEBIBYTE
"""All the licence files of one package."""

COMPONENT_LICENCE_BYTES = 192 * MEBIBYTE

NOTICES_BYTES = 32 * MEBIBYTE
"""The distinct texts of all that ships, over the whole scan."""

ENTRIES = 60_000
"""In the graph of one component."""

ARCHIVE_MEMBERS = 200_000

IMAGE_FILES = 1_000_000

ARCHIVE_DEPTH = 8
"""Archives inside archives."""

UNPACKED_BYTES = 128 * MEBIBYTE
UNPACKED_RATIO = 100
"""What is read out of an archive, and all those inside it, is at most those bytes and this many times its size."""

DOWNLOAD_BYTES = 8192 * MEBIBYTE
"""One archive that `fetch` downloads."""

NESTING = 100
"""Levels of YAML, of brackets in an expression, of `extends` and `-r` chains, and of folders."""

VALUES = 2_000_000
"""Values in one JSON, TOML or YAML file."""

EXPRESSION_CHARACTERS = 10_000

"""Bounds on what strangers' files may ask of the gate. Each is far above anything real."""

MEBIBYTE = 1 << 20

FILE_BYTES = 48 * MEBIBYTE
"""A lockfile, manifest or metadata file, on disk or unpacked from an archive."""

LICENCE_FILE_BYTES = 4 * MEBIBYTE
"""One licence file."""

ARCHIVE_MEMBERS = 500_000

NESTING = 100
"""Levels of JSON, YAML or TOML, of brackets in an expression, and of `extends` and `-r` chains."""

VALUES = 3_000_000
"""Values in one JSON or YAML file."""

EXPRESSION_CHARACTERS = 4000

"""A folder for each document, with a file for each format. A format is imported only when it is asked for."""

FORMATS = {
    "check": ("text", "json", "markdown", "github", "sarif", "junit", "cyclonedx", "spdx", "csv", "html"),
    "diff": ("text", "json", "markdown", "github"),
    "merge": ("text", "json", "markdown", "csv", "html"),
    "notices": ("text", "markdown", "html"),
    "obligations": ("text", "json", "markdown"),
    "why": ("text", "json"),
    "identify": ("text", "json"),
}

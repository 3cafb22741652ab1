"""A folder for each document, with a file for each format. A format is imported only when it is asked for."""

REPORT_FORMATS = ("text", "json", "markdown", "github", "sarif", "junit", "cyclonedx", "spdx", "csv", "html")
DIFF_FORMATS = ("text", "json", "markdown", "github")
NOTICES_FORMATS = ("text", "markdown", "html")
MERGE_FORMATS = ("text", "json", "markdown", "csv", "html")
